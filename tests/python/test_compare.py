import csv
import json

import pytest

CYCLES = {"id": "c", "design": "pb-digit-serial m=8 d=3", "metric": "latency_cycles", "printed": 3}


@pytest.fixture(scope="module")
def shipped(published_cells):
    return {(row["paper"], row["id"]): row for row in published_cells}


@pytest.fixture(scope="module")
def expected(root):
    return json.loads((root / "tests" / "data" / "published-expected.json").read_text())


def by_cell(papers):
    return {(paper, id): value for paper, cells in papers.items() for id, value in cells.items()}


@pytest.fixture
def compare(gfsim, tmp_path):
    def run(cells, *arguments, **options):
        path = tmp_path / "mine.json"
        path.write_text(json.dumps({"cells": cells}, indent=1))
        return gfsim("compare", path, *arguments, **options)

    return run


def test_measured_figures_equal_those_recomputed_independently(shipped, expected):
    recomputed = by_cell(expected["recomputed"])
    assert len(recomputed) == 260
    assert {key: shipped[key]["ours"] for key in recomputed} == recomputed


def test_no_known_difference_drifts_behind_its_explanation(shipped, expected):
    recomputed = by_cell(expected["recomputed"])
    differing = {
        key: row["ours"]
        for key, row in shipped.items()
        if row["verdict"] == "differs" and key not in recomputed
    }
    assert differing == pytest.approx(by_cell(expected["pinned"]), rel=1e-4)


def test_every_cell_that_does_not_match_says_why(shipped):
    for row in shipped.values():
        assert row["note"] or row["verdict"] == "match"
        assert (row["ours"] is None) == (row["verdict"] == "quoted")


def test_the_findings_hold(shipped):
    areas = [shipped["azarderakhsh", f"t2.2d.{d}.area"] for d in (13, 16)]
    assert [round(row["printed_ratio"], 1) for row in areas] == [2.6, 2.8]
    assert all(row["our_ratio"] > 9 and row["finding"] for row in areas)
    assert round(shipped["shu", "text.overhead"]["ours"]) == 5


def test_no_shipped_cell_matches_by_coarse_rounding(shipped):
    agnew = shipped["reyhani-hasan", "text.agnew.ratio"]
    assert (agnew["verdict"], "about twice" in agnew["note"]) == ("differs", True)
    for row in shipped.values():
        is_number = isinstance(row["printed"], int | float)
        if is_number and row["verdict"] == "match" and "Within" not in row["note"]:
            assert row["ours"] == pytest.approx(row["printed"], rel=1e-3), row["id"]


def test_large_cells_are_measured_only_with_all(shipped, compare):
    assert shipped["fan-hasan", "tV.n131072.linux-gcc.tmvp"]["ours"] is None
    cells = [CYCLES | {"large": True}]
    assert json.loads(compare(cells, "--json").stdout)[0]["verdict"] == "quoted"
    assert json.loads(compare(cells, "--json", "--all").stdout)[0]["verdict"] == "match"


def test_the_example_shows_each_verdict_but_the_failing_one(gfsim, root):
    done = gfsim("compare", root / "examples" / "published-table.json", "--json")
    verdicts = {row["verdict"] for row in json.loads(done.stdout)}
    assert (done.returncode, verdicts) == (0, {"match", "differs", "estimate", "quoted"})


@pytest.mark.parametrize(
    ("changes", "verdict"),
    [
        ({"printed": "3"}, "match"),
        ({"printed": 4}, "unexplained"),
        ({"printed": 4, "note": "A note is no explanation."}, "unexplained"),
        ({"printed": 4, "differs": "It counts the load."}, "differs"),
        ({"differs": "An explanation that is not needed."}, "match"),
        ({"printed": 3.1, "tolerance": 0.05}, "match"),
        ({"printed": 0.43, "metric": "latency_cycles / 7"}, "match"),
        ({"printed": "0.43", "metric": "latency_cycles / 7"}, "match"),
        ({"printed": 0.42, "metric": "latency_cycles / 7"}, "unexplained"),
        ({"printed": "3,000", "metric": "latency_cycles * 1000"}, "match"),
        ({"printed": "3\u2009000\u2009000", "metric": "latency_cycles * 1e6"}, "match"),
        ({"printed": "\u22124,285.7", "metric": "-latency_cycles / 7e-4"}, "match"),
        ({"printed": "4,285.8", "metric": "latency_cycles / 7e-4"}, "unexplained"),
        ({"printed": "3,000"}, "unexplained"),
        ({"printed": "30,00", "metric": "latency_cycles * 1000"}, "unexplained"),
        ({"printed": "0,429", "metric": "latency_cycles / 7"}, "match"),
        ({"printed": "4.29E+2", "metric": "latency_cycles / 7e-3"}, "match"),
        ({"printed": 2, "metric": "latency_cycles * 0.54"}, "unexplained"),
        ({"printed": 2, "metric": "latency_cycles * 0.66"}, "match"),
        ({"printed": 0, "metric": "latency_cycles / 7"}, "unexplained"),
        ({"printed": 0.1, "metric": "latency_cycles / 22"}, "unexplained"),
        ({"printed": 10, "metric": "latency_cycles * 3.49"}, "match"),
        ({"printed": 4e-7, "metric": "latency_cycles / 1e7"}, "unexplained"),
        ({"printed": "ceil(m/d)", "formula": True}, "match"),
        ({"printed": "m/k", "formula": "m/d"}, "unexplained"),
        ({"printed": -503, "metric": "-2^3^2 + max(1, cbrt(27)) * (8 - 4 - 1)"}, "match"),
        ({"printed": True, "metric": "latency_cycles < m"}, "match"),
        ({"design": {"arch": "pb-digit-serial", "poly": [8, 4, 3, 1, 0], "d": 3}}, "match"),
        (
            {"printed": "0xC1", "metric": "outputs.result", "inputs": {"a": "0x57", "b": "0x83"}},
            "match",
        ),
    ],
)
def test_verdict_and_exit_status(compare, changes, verdict):
    done = compare([CYCLES | changes], "--json")
    assert json.loads(done.stdout)[0]["verdict"] == verdict
    assert done.returncode == (1 if verdict == "unexplained" else 0)


def test_a_number_keeps_the_digits_that_were_written(gfsim, tmp_path):
    cell = CYCLES | {"metric": "latency_cycles * 6.28", "printed": "HERE"}
    (tmp_path / "t.json").write_text(json.dumps({"cells": [cell]}).replace('"HERE"', "18.80"))
    done = gfsim("compare", tmp_path / "t.json", "--out", tmp_path)
    assert done.returncode == 1
    assert "printed 18.80, ours 18.84" in done.stdout
    for name in ("compare.json", "compare.csv", "report.html"):
        assert "18.80" in (tmp_path / name).read_text()


def test_energy_is_measured_for_the_cells_that_ask_for_it(gfsim, compare):
    def energy_pj(design):
        return json.loads(gfsim("run", *design.split(), "--energy", "--json").stdout)["energy_pj"]

    wide = "pb-digit-serial m=8 d=8"
    own = CYCLES | {"id": "own", "metric": "energy_pj"}
    other = CYCLES | {"id": "other", "with": {"wide": wide}, "metric": "wide.energy_pj"}
    rows = json.loads(compare([CYCLES, own, other], "--json").stdout)
    assert [row["ours"] for row in rows] == [3, energy_pj(CYCLES["design"]), energy_pj(wide)]


def test_a_series_is_compared_by_order_and_ratio(compare):
    cells = [
        {"id": f"d{d}", "design": f"pb-digit-serial m=8 d={d}", "printed": printed}
        for d, printed in [(1, 40), (2, 10), (4, 20)]
    ]
    group = {"metric": "latency_cycles", "estimate": "Other units.", "series": "s", "cells": cells}
    rows = json.loads(compare([group], "--json").stdout)
    ratios = [(row["printed_ratio"], row["our_ratio"]) for row in rows]
    assert ratios == [(1, 1), (0.25, 0.5), (0.5, 0.25)]
    assert "2 of 3 pairs" in rows[0]["note"]


def test_findings_and_unexplained_cells_stand_out(compare, tmp_path):
    found = CYCLES | {"printed": 4, "differs": "Why.", "finding": "One clock too many."}
    text = compare([found, CYCLES | {"id": "lost", "printed": 5}], "--out", tmp_path).stdout
    findings, unexplained = text.split("Findings")[1].split("UNEXPLAINED")
    assert "One clock too many." in findings
    assert "printed 4, ours 3" in findings
    assert "lost" in unexplained
    assert "One clock too many." in (tmp_path / "report.html").read_text()


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"metric": "latency_cycle"}, "did you mean 'latency_cycles'"),
        ({"metric": "luts"}, "no value"),
        ({"metric": "energy_pj", "technology": "virtex2"}, "has no energies"),
        ({"metric": "latency_cycles +"}, "at its end"),
        ({"metric": "latency_cycles / 0"}, "no finite value"),
        ({"metric": "arch * 2"}, "no number"),
        ({"metric": "blocks[99].instances"}, "no item"),
        ({"metric": "lg(m)"}, "unknown function"),
        ({"metric": "(" * 10000}, "longer than"),
        ({"metric": None}, "'metric'"),
        ({"metrik": "m"}, "unknown key 'metrik'"),
        ({"design": "pb-digit-seral m=8"}, "pb-digit-serial"),
        ({"design": "pb-digit-serial m=8 d=9"}, "at most m"),
        ({"design": "nb-vector m=8"}, "any type"),
        ({"inputs": {"a": "0x100", "b": "1"}}, "9 bits"),
        ({"technology": "sky13"}, "sky130"),
        ({"printed": {}}, "single value"),
        ({"tolerance": 5}, "share"),
    ],
)
def test_a_malformed_cell_is_named_and_nothing_is_written(compare, tmp_path, changes, cause):
    done = compare([CYCLES, CYCLES | {"id": "bad"} | changes], "--out", tmp_path / "out")
    assert (done.returncode, done.stdout) == (2, "")
    assert "cell 'bad'" in done.stderr
    assert "mine.json:" in done.stderr
    assert cause in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_malformed_table_or_unknown_paper_is_refused(gfsim, compare):
    for done, cause in [
        (compare([]), "no cell"),
        (compare([CYCLES, CYCLES]), "'c' comes twice"),
        (compare([{"printed": 1}]), "'id' is required"),
        (compare([{"id": "c", "quoted": "Why."}]), "'printed' is required"),
        (gfsim("compare", "chio"), "choi"),
        (gfsim("compare", "missing.json"), "missing.json"),
    ]:
        assert done.returncode == 2
        assert cause in done.stderr


def test_out_writes_csv_json_and_a_report_in_which_text_stays_text(compare, tmp_path):
    cell = {"id": "=1+1", "printed": [1, 2], "quoted": "<script>alert(1)</script>"}
    done = compare([CYCLES, cell], "--json", "--out", tmp_path / "out")
    assert done.returncode == 0, done.stderr
    assert json.loads((tmp_path / "out" / "compare.json").read_text()) == json.loads(done.stdout)
    with (tmp_path / "out" / "compare.csv").open() as file:
        rows = [(row["id"], row["printed"], row["ours"]) for row in csv.DictReader(file)]
    assert rows == [("c", "3", "3"), ("'=1+1", "[1,2]", "")]
    assert "&lt;script&gt;alert(1)" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("compare.json", json.dumps([{"paper": "mine", "id": "c", "verdict": "ok"}], indent=2)),
        ("compare.csv", "paper,id,printed\nmine,c,3\n"),
        ("report.html", "<!doctype html><title>My notes on gfsim</title>"),
    ],
)
def test_out_replaces_its_own_files_and_no_others(compare, tmp_path, name, text):
    out = tmp_path / "out"
    for cell in (CYCLES | {"note": "Long. " * 5000}, CYCLES, CYCLES | {"id": "again"}):
        assert compare([cell], "--out", out).returncode == 0
    assert "again" in (out / name).read_text()

    (out / name).write_text(text)
    before = {path: path.read_bytes() for path in out.rglob("*.*")}
    done = compare([CYCLES], "--out", out)
    assert (done.returncode, done.stdout) == (2, "")
    assert name in done.stderr
    assert {path: path.read_bytes() for path in out.rglob("*.*")} == before


def test_out_does_not_replace_the_table_that_is_compared(gfsim, tmp_path):
    table = tmp_path / "compare.json"
    table.write_text(json.dumps({"cells": [CYCLES]}))
    done = gfsim("compare", table, "--out", tmp_path)
    assert (done.returncode, "an input" in done.stderr) == (2, True)
    assert json.loads(table.read_text()) == {"cells": [CYCLES]}


def test_out_without_python_still_writes_the_data(compare, tmp_path):
    done = compare([CYCLES], "--out", tmp_path / "out", env={"GFSIM_PYTHON": None})
    assert done.returncode == 0
    assert "Python" in done.stderr
    assert {path.name for path in (tmp_path / "out").iterdir()} == {"compare.csv", "compare.json"}


def test_what_is_said_to_be_below_bernstein_is(shipped):
    rows = [row for (paper, _), row in shipped.items() if paper == "bernstein"]
    assert len(rows) == 7
    assert all(row["ours"] < row["printed"] for row in rows)
