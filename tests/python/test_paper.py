"""Tables and figures that go straight into a paper."""

import itertools
import json
import re
import subprocess

import made_up
import numpy as np
import pytest

import gfsim as api
from gfsim import comparison
from gfsim.tables import Cell, Column, Table

NAME = r"GF(2¹⁶³), d ≤ 163: Järvinen’s µ–Δ 漢 & 100% \input{x} ~^_#$"  # noqa: RUF001
CONFIG = {
    "name": NAME,
    "group_by": ["op", "m", "technology"],
    "designs": [
        {"arch": "gnb-dl-pipo", "m": 11, "T": [2, 6], "d": [1, 4], "share": [False, True]},
        {"arch": "pb-digit-serial", "m": [11, 12], "d": [1, 4]},
    ],
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("paper")
    api.sweep(CONFIG, folder, report=False)
    return folder


def assert_compiles(texts, folder, size="10pt"):
    start = rf"\documentclass[{size}]{{article}}\usepackage{{booktabs}}\begin{{document}}"
    (folder / "paper.tex").write_text("\\clearpage\n".join([start, *texts, r"\end{document}"]))
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "paper.tex"]
    finished = subprocess.run(command, cwd=folder, capture_output=True, check=False)
    log = (folder / "paper.log").read_text(errors="replace")
    assert re.findall(r"(?m)^!.*|Overfull.*|Float too large.*|Missing character.*", log) == []
    assert finished.returncode == 0


def test_architectures_stand_against_parameters(folder):
    frame = api.load(folder)
    table = api.table(frame, rows=["m", "T", "d"], show=["area_ge", "2 * latency_cycles"])
    figures = table.to_frame()
    assert [" ".join(cell.text for cell in row[:3]) for row in table.rows] == [
        *("11 2 1", "11 2 4", "11 6 1", "11 6 4", "12 \N{EN DASH} 1", "12 \N{EN DASH} 4")
    ]
    best = frame.sort_values("area_time").drop_duplicates(["arch", "m", "T", "d"]).sort_index()
    normal, polynomial = (rows["area_ge"].tolist() for _, rows in best.groupby("arch"))
    assert figures["gnb-dl-pipo: Area (GE)"].dropna().tolist() == normal
    assert figures["pb-digit-serial: Area (GE)"].tolist() == polynomial[:2] + polynomial
    assert figures["pb-digit-serial: 2 * latency_cycles"].tolist() == [22, 6, 22, 6, 24, 6]
    assert [cell.is_bold for cell in table.rows[2]] == [False] * 5 + [True, False]


def test_designs_of_different_groups_never_share_a_place(folder):
    figures = api.table(api.load(folder), rows="d", show="latency_cycles").to_frame()
    assert list(figures)[:2] == ["m", "d"]
    across = api.table(api.load(folder), columns="m", show="d").to_frame()
    assert list(across) == ["arch", "m=11: d", "m=12: d"]


def test_the_command_takes_the_same_choices(gfsim, folder, tmp_path):
    words = "m=11 d=4 --rows T,d --show area_ge,time_ns --show min(d,2) --series T --label none"
    finished = gfsim("report", folder, *words.split())
    assert finished.returncode == 0, finished.stderr
    chosen = api.load(folder).query("m == 11 and d == 4")
    table = api.table(chosen, ["T", "d"], show=["area_ge", "time_ns", "min(d,2)"])
    assert table.to_markdown().strip() in (folder / "tables/designs.md").read_text()
    assert_compiles([path.read_text() for path in folder.glob("tables/*.tex")], tmp_path)
    # In points: a column of a two-column journal has about 250.
    figure = (folder / "figures/mul-m11-sky130-pareto.pdf").read_bytes()
    assert 230 < float(re.search(rb"/MediaBox \[0 0 ([\d.]+)", figure)[1]) <= 252


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("arch=pb-hybrid", "no design has arch=pb-hybrid; there are: gnb-dl-pipo pb-digit-serial"),
        ("m=12 arch=gnb-dl-pipo", "no working design has all"),
        ("--rows q", "no column 'q'"),
        ("--rows d --columns d", "both the rows and the columns"),
        ("--label q", "no column 'q'"),
    ],
)
def test_a_wrong_choice_is_named(gfsim, folder, words, message):
    finished = gfsim("report", folder, *words.split())
    assert finished.returncode == 2
    assert message in finished.stderr


def test_the_best_design_is_followed_from_one_technology_to_the_next():
    frame = made_up.points(5, fields=[163]).assign(
        technology=["a", "a", "b", "b", "c"],
        arch="x",
        k=0,
        d=[1, 2, 1, 2, 2],
        area_ge=[10, 11, 30, 20, 5],
    )
    table = api.best_by_technology(frame, objectives="area_ge")
    assert [[cell.text for cell in row] for row in table.rows] == [
        ["smallest", "x d=1", "best", "50%", "\N{EN DASH}"],
        ["smallest", "x d=2", "10%", "best", "best"],
    ]
    with pytest.raises(api.BadInput, match="several technologies"):
        api.best_by_technology(frame.head(2))


def test_series_and_labels_can_be_chosen(folder):
    def marks(**choices):
        plot = api.plot_pareto(api.load(folder).query("m == 11"), **choices)
        (rows,) = plot.to_dict()["datasets"].values()
        return {row["@series"] for row in rows}, {row["@label"] for row in rows if "@dx" in row}

    assert marks() == ({"gnb-dl-pipo T=2", "gnb-dl-pipo T=6", "pb-digit-serial"}, {"1", "4"})
    assert marks(series="d", label="latency_cycles") == ({"d=1", "d=4"}, {"11", "3"})
    assert marks(series=[], label=[])[1] == set()


def test_labels_keep_clear_of_each_other():
    chart = api.plot_pareto(made_up.points(600, fields=[163]), label="k").to_dict()
    (rows,) = chart["datasets"].values()
    labelled = [row for row in rows if "@dx" in row]

    def pixels(channel, length):
        encoding = chart["encoding"][channel]
        values = np.log([row[encoding["field"]] for row in labelled])
        return np.interp(values, np.log(encoding["scale"]["domain"]), length)

    x = pixels("x", [0, chart["width"]]) + [row["@dx"] for row in labelled]
    y = pixels("y", [chart["height"], 0]) + [row["@dy"] for row in labelled]
    assert len(labelled) > 15
    for i, j in itertools.combinations(range(len(labelled)), 2):
        digits = len(labelled[i]["@label"] + labelled[j]["@label"])
        assert abs(x[i] - x[j]) > 3.6 * digits or abs(y[i] - y[j]) > 10


@pytest.mark.parametrize("size", ["10pt", "11pt", "12pt"])
def test_any_table_fits_the_page(tmp_path, size):
    random = np.random.default_rng(1)
    words = [NAME, "W" * 40, "[1]", "*", "poly=571,10,5,2,0", "1,234,567", "0.5", "multiplier.d=8"]

    def text(most):
        return " ".join(random.choice(words, random.integers(1, most + 1)))

    def table():
        keys, count = random.integers(1, 5), random.integers(1, 9)
        spans = [text(1) if random.random() < 0.7 else "" for _ in range(count)]
        columns = [Column(text(1), is_text=True) for _ in range(keys)]
        columns += [Column(text(1), "GE·ns", spans[i // 3]) for i in range(count)]
        rows = [
            [Cell(text(2), is_bold=random.random() < 0.3) for _ in columns]
            for _ in range(random.integers(0, 6))
        ]
        return Table(text(3), columns, rows, keys, [text(3)])

    many = made_up.points(900).assign(energy_pj=12345.678)
    tables = [api.table(many, rows=["d", "arch"]), api.table(many.query("d < 30"), columns="d")]
    every_letter = "".join(map(chr, [*range(1, 0x500), *range(0x2000, 0x2300)]))
    tables.append(
        Table("", [Column("")], [[Cell(part)] for part in re.findall(".{1,8}", every_letter)])
    )
    assert_compiles([t.to_latex() for t in tables + [table() for _ in range(12)]], tmp_path, size)


def test_a_table_that_is_split_loses_no_cell():
    numbers = np.arange(1_000_000, 1_002_000).reshape(100, 20)
    columns = [Column(f"c{i}", span=f"s{i // 3}") for i in range(20)]
    latex = Table("", columns, [[Cell(str(n)) for n in row] for row in numbers], keys=0).to_latex()
    assert latex.count(r"\caption") > 6
    assert sorted(map(int, re.findall(r"\d{7}", latex))) == list(numbers.flat)


def test_compare_writes_each_table_in_latex_and_keeps_an_edited_one(gfsim, root, tmp_path):
    example = json.loads((root / "examples/published-table.json").read_text())

    def compare(**changes):
        (tmp_path / "mine.json").write_text(json.dumps(example | changes))
        return gfsim("compare", tmp_path / "mine.json", "--out", tmp_path)

    assert compare(paper="old").returncode == 0
    assert compare().returncode == 0
    (file,) = tmp_path.glob("compare-tables/*")
    assert file.name == "example-table-1.tex"
    assert r"d = 16 & 16 & \textbf{15} &" in file.read_text()
    file.write_text(file.read_text() + "% mine")
    assert "was edited" in compare().stderr
    assert file.read_text().endswith("% mine")


def test_the_papers_tables_have_their_layout_and_fit_the_page(published_cells, tmp_path):
    tables = comparison.printed_tables(published_cells)
    numbered = [table for table in tables if table.name.startswith("Table")]
    loose = [cell["id"] for table in numbered for cell in table.loose]
    assert len(numbered) > 20
    assert all(".note" in name for name in loose), loose
    assert_compiles([part.to_latex() for t in tables for part in t.for_a_paper()], tmp_path)
