import json
import re
import shlex
import shutil
import sqlite3
import subprocess
from contextlib import closing

import made_up
import pytest
import vl_convert
from playwright.sync_api import expect
from sweeps import one_entry

import gfsim as api
from gfsim import groups
from gfsim.fields import format_parameter
from gfsim.goals import goals_of
from gfsim.report import render

AWKWARD = r"</script><img src=x onerror=alert(1)> & 100% \input{x} | $_#"
CONFIG = {
    "name": AWKWARD,
    "designs": [
        {"arch": ["gnb-dl-pipo", "pb-digit-serial"], "m": [163, 409], "d": [1, 2, 4, 13, 32, 200]}
    ],
    "constraints": {"area_ge": {"max": 150000}},
}
FRONT_POINTS = "#pareto .pareto_front_marks path"


@pytest.fixture(scope="module")
def folder(gfsim, tmp_path_factory):
    folder = tmp_path_factory.mktemp("report")
    (folder / "config.json").write_text(json.dumps(CONFIG))
    finished = gfsim("sweep", folder / "config.json", "--out", folder)
    assert finished.returncode == 0, finished.stderr
    return folder


def column(page, number):
    cells = page.locator(f"#table td:nth-child({number})").all_text_contents()
    return [float(cell.replace(",", "")) for cell in cells]


def test_a_configs_text_stays_text(visit, folder):
    page = visit(folder)
    expect(page.locator("h1")).to_have_text(AWKWARD)
    expect(page.locator("img")).to_have_count(0)


def test_each_recommended_command_gives_the_design_shown(gfsim, visit, folder):
    frame = api.load(folder).query("status == 'ok' and area_ge <= 150000 and m == 163")
    rows = visit(folder).locator("#recommended tbody").first.locator("tr")
    for choice, measure in [("smallest", "area_ge"), ("fastest", "time_ns"), ("×", "area_time")]:
        command = rows.filter(has_text=choice).locator("td.design").get_attribute("title")
        record = json.loads(gfsim(*shlex.split(command)[1:], "--json").stdout)
        assert record[measure] == frame[measure].min()


def test_each_group_shows_its_front_with_units(visit, folder):
    page = visit(folder)
    for m, front in api.load(folder).query("pareto").groupby("m"):
        page.locator("#groups button", has_text=f"m={m}").click()
        expect(page.locator(FRONT_POINTS)).to_have_count(len(front))
        expect(page.locator("#area .role-axis-label").last).to_contain_text(front["arch"].iloc[0])
        assert column(page, 3) == pytest.approx(sorted(front["area_ge"]), rel=5e-3)
    titles = page.locator(".role-axis-title text")
    expect(titles).to_have_count(9)
    assert all(re.search(r" \(.+\)$", title) for title in titles.all_text_contents())


def test_a_point_shows_its_parameters_and_its_command(visit, folder):
    page = visit(folder)
    page.locator(FRONT_POINTS).last.hover()
    expect(page.locator("#vg-tooltip-element")).to_contain_text(re.compile(r"m=163 .*d=\d+"))
    page.locator(FRONT_POINTS).last.click()
    expect(page.locator("#command")).to_contain_text("gfsim run ")


def test_the_legend_singles_out_an_architecture(visit, folder):
    page = visit(folder)
    expect(page.locator(FRONT_POINTS).last).to_have_attribute("opacity", "1")
    page.locator("#pareto .role-legend-label", has_text="gnb-dl-pipo").click(force=True)
    faded = page.locator(f'{FRONT_POINTS}[aria-label*="pb-digit-serial"]').first
    expect(faded).to_have_attribute("opacity", "0.05")


def test_axes_can_be_chosen(visit, folder):
    page = visit(folder)
    expect(page.locator("#pareto .pareto_staircase_marks")).to_have_count(1)
    page.uncheck("#log")
    page.select_option("#x", "flip_flops")
    page.select_option("#y", "throughput_mops")
    expect(page.locator("#pareto")).to_contain_text("Registers (flip-flops)")
    expect(page.locator("#pareto")).to_contain_text("Throughput (Mop/s)")
    expect(page.locator("#pareto .pareto_staircase_marks")).to_have_count(0)


def test_published_points_appear_only_where_the_units_agree(visit, folder):
    page = visit(folder)
    stars = page.locator("#pareto .pareto_quoted_marks path")
    expect(page.locator("#show-quoted")).to_be_hidden()
    page.locator("#groups button", has_text="m=409").click()
    expect(page.locator("#area .role-axis-label").last).to_be_visible()
    expect(stars).to_have_count(0)
    page.click("#show-quoted")
    expect(stars).to_have_count(4)
    expect(page.locator("#pareto")).to_contain_text("TSMC 65 nm")
    expect(page.locator("#pareto-note")).to_contain_text("Azarderakhsh")


def test_the_table_sorts_and_filters(visit, folder):
    page = visit(folder)
    page.uncheck("#front-only")
    head = page.locator("#table th", has_text="Latency")
    head.click()
    assert column(page, 4) == [6, 6, 13, 13, 41, 41, 82, 82, 163, 163]
    head.click()
    assert column(page, 4)[::2] == [163, 82, 41, 13, 6]
    page.fill("#filter", "gnb d=1")
    expect(page.locator("#table td:nth-child(4)")).to_have_text(["163"])


def test_infeasible_points_have_their_reason(visit, folder):
    reason = api.load(folder)["reason"].dropna().iloc[0]
    expect(visit(folder).locator("#problems tbody")).to_contain_text(reason)


def test_figures_and_tables(gfsim, folder):
    finished = gfsim("report", folder)
    assert finished.returncode == 0
    assert finished.stderr.splitlines()[:2] == [
        f"reading {folder}",
        "figure 1 of 6: mul-m163-sky130-pareto",
    ]
    for kind in ("pareto", "digit-size", "area"):
        stem = folder / "figures" / f"mul-m163-sky130-{kind}"
        assert stem.with_suffix(".pdf").read_bytes().startswith(b"%PDF")
        assert stem.with_suffix(".png").read_bytes().startswith(b"\x89PNG")

    front = api.load(folder).query("pareto and m == 163")
    latex = (folder / "tables" / "mul-m163-sky130.tex").read_text()
    assert r"\& 100\% \textbackslash{}input\{x\} \textbar{} \$\_\#" in latex
    assert latex.split(r"\midrule")[1].count(r"\\") == len(front)
    markdown = (folder / "tables" / "mul-m163-sky130.md").read_text()
    assert "†" not in markdown
    assert markdown.splitlines()[1].startswith(r"### \</script\>\<img")
    assert f"| {round(front['area_ge'].min(), -1):,.0f} |" in markdown.splitlines()[5]


def test_a_hundred_thousand_points_are_thinned(visit, tmp_path):
    render(made_up.write_sweep(tmp_path, made_up.points(100_000)))
    assert (tmp_path / "report.html").stat().st_size < 4_000_000
    page = visit(tmp_path)
    expect(page.locator("#thinned")).to_contain_text("of 100,000 designs")
    expect(page.locator("#pareto canvas")).to_be_visible()
    assert len(column(page, 3)) == len(api.load(tmp_path).query("pareto and m == 163"))


def test_thinning_keeps_the_front_and_the_outliers():
    frame = made_up.points(5_000, fields=[163])
    frame.loc[1234, ["area_ge", "time_ns"]] = 1e9
    (group,) = groups.split(frame, goals_of(frame), limit=300)
    assert {1234, *api.pareto(frame).index} <= set(group.points.index)
    assert 100 < len(group.points) - len(group.front) <= 300


def test_a_sweep_without_one_working_design(visit, tmp_path):
    frame = made_up.points(3).assign(status=["infeasible", "failed", "failed"], reason=AWKWARD)
    render(made_up.write_sweep(tmp_path, frame), with_figures=True)
    expect(visit(tmp_path).locator("#problems td")).to_contain_text(["failed", "2", AWKWARD])


@pytest.mark.parametrize(
    ("goals", "axis"),
    [
        ({"objectives": ["bus.width", "transaction_cycles"]}, "Bus width (bits)"),
        ({"objectives": ["fmax_mhz"], "group_by": [], "technology": ["unit", "sky130"]}, "(MHz)"),
        ({"constraints": {"area_ge": {"max": 1}}}, "Area (GE)"),
        ({"objectives": ["area_ge", "T"], "constraints": {"T": {"max": 2}}}, "Area (GE)"),
    ],
)
def test_other_goals_are_drawn(visit, tmp_path, goals, axis):
    designs = [{"arch": "pb-digit-serial", "m": 11, "d": [2, 4], "bus.width": [8, 32]}]
    frame = api.sweep({"designs": designs, **goals}, tmp_path)
    assert r"\toprule" in api.table(frame).to_latex()
    page = visit(tmp_path)
    expect(page.locator("#pareto .pareto_designs_marks path")).to_have_count(len(frame))
    expect(page.locator("#pareto .role-axis-title").first).to_contain_text(axis)


def test_a_comparison_needs_no_sweep(visit, tmp_path):
    cell = {"paper": "shu", "table": "II", "ours": None, "note": AWKWARD}
    cells = [
        {**cell, "id": "a", "printed": 10, "verdict": "match"},
        {**cell, "id": "b", "printed": 9.5, "verdict": "unexplained"},
    ]
    (tmp_path / "compare.json").write_text(json.dumps(cells))
    render(tmp_path)
    page = visit(tmp_path)
    page.locator("th", has_text="Printed").click()
    expect(page.locator(".sortable tbody td")).to_contain_text(["b", "9.5", AWKWARD, "a", "10"])


def test_a_folder_without_results_is_bad_input(gfsim, tmp_path):
    assert gfsim("report", tmp_path).returncode == 2
    assert list(tmp_path.iterdir()) == []


def test_a_latency_that_varies_is_marked(visit, tmp_path):
    frame = made_up.points(2, fields=[163]).assign(
        area_ge=[1, 2], time_ns=[2, 1], latency_min_cycles=[7, 422], latency_max_cycles=[7, 26504]
    )
    render(made_up.write_sweep(tmp_path, frame, vectors=None, seed=3), with_figures=True)
    page = visit(tmp_path)
    for table in ("#recommended", "#table"):
        expect(page.locator(f"{table} .varies")).to_have_text(
            ["latency varies: 422 to 26,504 cycles"]
        )
        page.locator(f"{table} .pick").last.click()
        expect(page.locator("#command")).to_contain_text("k=1 --seed 3")
        page.click("#close")
    expect(page.locator("#pareto-note")).to_contain_text("The latency of 1 design varies")
    for suffix, dagger in (("md", "†"), ("tex", r"$^\dagger$")):
        text = (tmp_path / f"tables/mul-m163-sky130.{suffix}").read_text()
        assert text.count(dagger) == 2
        assert f"k=1 {dagger}" in text
        assert f"{dagger} The latency varies" in text


def test_small_figures_keep_their_digits(visit, tmp_path):
    frame = made_up.points(1).assign(throughput_mops=3.476e-5, energy_pj=1.234e-12)
    render(made_up.write_sweep(tmp_path, frame))
    page = visit(tmp_path)
    page.check("#all-columns")
    expect(page.locator("#table tbody")).to_contain_text("0.00003476")
    (rows,) = api.plot_pareto(frame, y="energy_pj").to_dict()["datasets"].values()
    assert rows[0]["energy_pj"] == 1.234e-12


@pytest.fixture
def technology(root, tmp_path):
    def named(name):
        contents = json.loads((root / "configs/technology/unit.json").read_text())
        (tmp_path / "mine.json").write_text(json.dumps({**contents, "name": name}))
        return tmp_path / "mine.json"

    return named


def test_the_page_holds_no_absolute_path(technology, tmp_path):
    api.sweep({**one_entry(), "technology": technology("mine")}, tmp_path / "out")
    page = (tmp_path / "out/report.html").read_text()
    assert "--tech mine.json" in page
    assert tmp_path.name not in page


@pytest.mark.parametrize("goals", [{}, {"group_by": []}])
def test_control_characters_in_a_name_are_drawn_as_spaces(technology, tmp_path, goals):
    technologies = [technology("a\x01b\x1b\uffff<&"), "unit"]
    frame = api.sweep({**one_entry(), "technology": technologies, **goals}, tmp_path, report=False)
    render(tmp_path, with_figures=True)
    assert "a b \\<" in "".join(path.read_text() for path in tmp_path.glob("tables/*.md"))
    for plot in (api.plot_pareto(frame), api.plot_area(tmp_path)):
        assert vl_convert.vegalite_to_pdf(plot.to_dict()).startswith(b"%PDF")


def test_each_modulus_has_its_own_group(visit, tmp_path):
    api.sweep(one_entry(m=8, poly=[0x11B, 0x11D]), tmp_path)
    buttons = visit(tmp_path).locator("#groups button")
    expect(buttons).to_have_text(["poly=8,4,3,1,0", "poly=8,4,3,2,0"])


def test_only_the_figures_need_much_address_space(program, tmp_path, monkeypatch):
    api.sweep(one_entry(), tmp_path, report=False)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "empty"))
    limited = ["sh", "-c", 'ulimit -c 0; ulimit -v 16000000; exec "$@"', "sh"]
    finished = subprocess.run(
        [*limited, program, "report", tmp_path], capture_output=True, text=True, check=False
    )
    assert finished.returncode == 1
    assert "ulimit -v 16000000" in finished.stderr
    assert "stack trace" not in finished.stderr
    assert "vegaEmbed" in (tmp_path / "report.html").read_text()
    assert (tmp_path / "tables/mul-m11-sky130.tex").exists()


def test_the_first_releases_store_opens_whole(gfsim, visit, root, tmp_path):
    shutil.copy(root / "tests/data/release-0.1.0/results.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "results.db")) as database:
        query = "SELECT record FROM points JOIN results USING (key) ORDER BY position"
        records = [json.loads(record) for (record,) in database.execute(query)]
    frame = api.load(tmp_path)
    for row, record in zip(frame.to_dict("records"), records, strict=True):
        values = record["params"] | record
        for name in values.keys() - {"params", "blocks", "phases", "utilization"}:
            if values[name] is not None:
                assert row[name] in (values[name], format_parameter(values[name]))
    assert list(api.pareto(frame).index) == list(frame.index[frame["pareto"]])

    assert gfsim("report", tmp_path).returncode == 0
    expect(visit(tmp_path).locator(".tally dd").first).to_have_text(str(len(records)))
    assert "--tech /" not in (tmp_path / "report.html").read_text()
