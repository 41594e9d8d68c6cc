"""Where a user's own designs and quoted points stand among the measured ones."""

import made_up
import pandas as pd
import pytest
from playwright.sync_api import expect
from sweeps import one_entry

import gfsim as api
from gfsim.report import render

QUOTED = [
    {
        "source": "A data sheet",
        "technology": "65 nm",
        "op": "MUL",
        "points": [
            {"name": "Tiny", "m": 11, "area_ge": "1,000", "time_ns": 0.001},
            {"name": "Other field", "m": 12, "area_ge": 1, "time_ns": 1},
        ],
    }
]
CONFIG = {**one_entry(d=[1, 2, 4]), "quoted": QUOTED, "metrics": {"kge": "area_ge / 1000"}}


def drawn(plot, standing):
    (rows,) = plot.to_dict()["datasets"].values()
    return [row for row in rows if row["standing"] == standing]


def test_rivals_are_the_fronts_designs_that_beat_the_users():
    frame = made_up.with_own_designs().set_axis(list("abcdef"))
    rivals = api.rivals(frame)
    assert rivals[["beats", "design", "area_ge_gain", "time_ns_gain"]].to_dict("split") == {
        "index": ["b", "c"],
        "columns": ["beats", "design", "area_ge_gain", "time_ns_gain"],
        "data": [
            ["mine d=8", "pb-digit-serial d=2", 0.25, 0],
            ["mine d=8", "pb-digit-serial d=4", 0, 0.25],
        ],
    }
    assert api.rivals(frame, "best").empty
    most = api.rivals(frame, "mine", objectives={"1 / time_ns": "max"})
    assert most["1 / time_ns_gain"].to_dict() == pytest.approx({"f": 3})
    with pytest.raises(api.BadInput, match="name an architecture"):
        api.rivals(frame.head(4))


def test_the_report_marks_the_users_designs_and_names_what_beats_them(visit, tmp_path):
    render(made_up.write_sweep(tmp_path, made_up.with_own_designs()), with_figures=True)
    page = visit(tmp_path)
    expect(page.locator("#yours .choice")).to_have_text(
        [
            "beaten by 2 designs of the front",
            "25% less area, the same time",
            "the same area, 25% less time",
            "on the front: no design beats it",
        ]
    )
    expect(page.locator("#pareto .pareto_own_marks path")).to_have_count(2)
    expect(page.locator("#table .own")).to_have_count(2)
    page.locator("#yours .pick").first.click()
    expect(page.locator("#command")).to_contain_text("gfsim run 'my rtl.json' m=163")
    assert "/home/me" not in (tmp_path / "report.html").read_text()
    assert "| **mine d=8 ‡** | 200 |" in (tmp_path / "tables/mul-m163-sky130.md").read_text()


def test_quoted_points_are_drawn_apart_and_stay_off_the_front(visit, tmp_path):
    frame = api.sweep(CONFIG, tmp_path)
    assert list(frame["pareto"]) == [True] * 3
    page = visit(tmp_path)
    expect(page.locator("#pareto .pareto_quoted_marks path")).to_have_count(1)
    expect(page.locator("#pareto .pareto_front_marks path")).to_have_count(3)
    expect(page.locator("#pareto")).to_contain_text("Tiny, 65 nm")
    expect(page.locator("#quoted .notice")).to_contain_text("Other field")
    (star,) = drawn(api.plot_pareto(frame, x="kge"), "quoted")
    assert (star["name"], star["kge"], star["source"]) == ("Tiny", 1, "A data sheet")


def test_a_plot_takes_quoted_points_of_its_own():
    frame = made_up.points(3, fields=[163])
    points = pd.DataFrame({"name": ["a", "b"], "area_ge": [1, None], "time_ns": [2, 3]})
    assert [star["name"] for star in drawn(api.plot_pareto(frame, quoted=points), "quoted")] == [
        "a"
    ]
    with pytest.raises(api.BadInput, match="area_ge of a must be a number"):
        api.plot_pareto(frame, quoted=[{"name": "a", "area_ge": "big"}])


def test_a_merge_keeps_quoted_points_and_errors(gfsim, sweeps, tmp_path):
    for shard in "12":
        sweeps.run(CONFIG, "--shard", f"{shard}/2", out=shard)
    merged = gfsim("merge", "1", "2", "--out", "all", "--no-report", cwd=tmp_path)
    assert merged.returncode == 0, merged.stderr
    first, whole = (api.load(tmp_path / name).attrs for name in ("1", "all"))
    assert [point["area_ge"] for point in whole["quoted"]] == [1000, 1]
    assert whole["quoted"] == first["quoted"]
    assert whole["errors"] == first["errors"]
    assert 0.01 < whole["errors"]["sky130"]["area"] < 0.2


@pytest.mark.parametrize(
    ("point", "message"),
    [
        ({"name": "a", "m": 11}, "quoted[0]: there is no figure"),
        ({"name": "a", "area_gee": 1}, "area_ge"),
        ({"name": "a", "op": "mull", "luts": 1}, "quoted[0].op: unknown operation"),
        ({"name": "a", "curve": "K-164", "luts": 1}, "quoted[0].curve"),
        ({"luts": 1, "points": [{"name": "a"}] * 1001}, "at most 1,000"),
    ],
)
def test_a_wrong_quoted_point_is_refused_by_its_place(sweeps, point, message):
    assert message in sweeps.run({**one_entry(), "quoted": [point]}, status=2).stderr
