"""A report replaces and removes gfsim's own files, and no others."""

import re
import shutil
import zlib

import made_up
import pytest
import vl_convert

import gfsim as api
from gfsim.report import render

STEM = "mul-m163-sky130"
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><text y="9">a</text></svg>'
PATHS = [
    "report.html",
    f"tables/{STEM}.tex",
    f"tables/{STEM}.md",
    "tables/designs.tex",
    f"figures/{STEM}-pareto.png",
    f"figures/{STEM}-area.pdf",
]


def sweep(folder, *fields):
    frame = made_up.points(len(fields)).assign(m=fields)
    return made_up.write_sweep(folder, frame)


def contents(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in paths}


def put(path, content):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)


def put_as_first_release(folder, m):
    stem, title = f"mul-m{m}-sky130", f"A: the Pareto front of mul · m={m} · sky130"
    put(folder / f"tables/{stem}.md", f"### {title}\n\n| Design | Area (GE) |\n")
    start = "% Needs \\usepackage{booktabs}.\n\\begin{table}\n  \\centering\n  \\caption{"
    put(folder / f"tables/{stem}.tex", start + title.replace("·", r"$\cdot$") + "}\n")
    put(folder / f"figures/{stem}-pareto.png", vl_convert.svg_to_png(SVG))
    put(folder / f"figures/{stem}-area.pdf", vl_convert.svg_to_pdf(SVG))


@pytest.fixture(scope="module")
def reported(tmp_path_factory):
    folder = sweep(tmp_path_factory.mktemp("reported"), 163, 409)
    render(folder, with_figures=True)
    return folder


@pytest.fixture
def folder(reported, tmp_path):
    return shutil.copytree(reported, tmp_path / "out")


@pytest.mark.parametrize("name", PATHS)
@pytest.mark.parametrize("is_old", [False, True])
def test_anothers_file_is_refused_before_anything_changes(folder, name, is_old):
    if is_old:
        put_as_first_release(folder, 163)
    put(folder / name, "My notes on gfsim")
    before = contents(sweep(folder, 163))
    with pytest.raises(api.BadInput, match=f"{name} exists, and gfsim did not write it"):
        render(folder, with_figures=True)
    assert contents(folder) == before


@pytest.mark.parametrize("name", PATHS[1:])
def test_an_edited_table_or_figure_is_neither_replaced_nor_removed(folder, name):
    edited = (folder / name).read_bytes() + b"% my change\n"
    put(folder / name, edited)
    with pytest.raises(api.BadInput, match=f"{name} exists, and was edited"):
        render(folder, with_figures=True)
    render(sweep(folder, 233))
    assert contents(folder).keys() == {"results.db", "report.html", name}
    assert (folder / name).read_bytes() == edited


def test_links_and_misplaced_files_are_refused(folder, reported):
    (folder / "report.html").unlink()
    (folder / "report.html").symlink_to(reported / "report.html")
    with pytest.raises(api.BadInput, match="did not write it"):
        render(folder)
    (folder / "report.html").unlink()
    shutil.rmtree(folder / "figures")
    (folder / "figures").touch()
    with pytest.raises(api.BadInput, match="figures is not a folder"):
        render(folder, with_figures=True)


@pytest.mark.parametrize("with_figures", [False, True])
def test_a_report_again_leaves_the_same_files(folder, with_figures):
    before = contents(folder)
    render(folder, with_figures=with_figures)
    assert contents(folder).keys() == before.keys()


@pytest.mark.parametrize("with_figures", [False, True])
def test_an_earlier_sweeps_files_go_and_the_users_stay(folder, with_figures):
    put_as_first_release(folder, 163)
    put_as_first_release(folder, 233)
    before = contents(folder)
    users = {
        "tables/mul-m571-sky130.tex": b"\\begin{table}",
        "figures/mul-m571-sky130-pareto.png": vl_convert.svg_to_png(SVG),
        "figures/copy-area.pdf": before["figures/mul-m409-sky130-area.pdf"],
        "tables/copy.md": before["tables/mul-m409-sky130.md"],
        "tables/old-copy.tex": before["tables/mul-m233-sky130.tex"],
    }
    for name, content in users.items():
        put(folder / name, content)
    render(sweep(folder, 163), with_figures=with_figures)
    after = contents(folder)
    assert {name: after.pop(name) for name in users} == users
    ours = after.keys() - {"results.db", "report.html"}
    assert len(ours) == (8 if with_figures else 0)
    assert all(STEM in name or "/designs." in name for name in ours)


def test_a_marked_pdf_still_finds_its_objects(reported):
    pdf = (reported / f"figures/{STEM}-pareto.pdf").read_bytes()
    assert b"gfsim" in pdf[:100]
    table = pdf[int(re.search(rb"startxref\n(\d+)\n%%EOF$", pdf)[1]) :]
    assert table.startswith(b"xref\n0 ")
    offsets = re.findall(rb"(\d{10}) 00000 n", table)
    assert offsets
    for number, offset in enumerate(offsets, start=1):
        assert pdf.startswith(b"%d 0 obj" % number, int(offset))


def test_a_marked_png_has_sound_chunks(reported):
    rest, kinds = (reported / f"figures/{STEM}-pareto.png").read_bytes()[8:], []
    while rest:
        end = 8 + int.from_bytes(rest[:4])
        assert zlib.crc32(rest[4:end]) == int.from_bytes(rest[end : end + 4])
        kinds.append(rest[4:8])
        rest = rest[end + 4 :]
    assert [*kinds[:2], kinds[-1]] == [b"IHDR", b"tEXt", b"IEND"]
