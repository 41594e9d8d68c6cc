"""A job in the report: narrow it down, look at a design, save a plot, send the link."""

import csv
import json
import shlex
from xml.etree import ElementTree

import made_up
import pytest
from firefox import ENTER, ESCAPE, RIGHT, eventually, firefox
from playwright.sync_api import expect

import gfsim as api
from gfsim.report import render

CONFIG = {
    "technology": ["sky130", "asap7"],
    "designs": [
        {"arch": ["gnb-dl-pipo", "pb-digit-serial"], "m": 83, "d": [1, 2, 4, 8, 16]},
        {"arch": "pb-karatsuba", "m": 83, "stages": [1, 2]},
    ],
    "metrics": {"mops_per_kge": "1000 * throughput_mops / area_ge"},
    "quoted": {"name": "=Acme <b>", "technology": "65 nm", "area_ge": 10, "time_ns": 1},
}
POINTS = "#pareto .pareto_designs_marks path"
DESIGNS = "#table .pick"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("use")
    api.sweep(CONFIG, folder)
    return folder


@pytest.fixture(scope="module")
def frame(folder):
    return api.load(folder).query("technology == 'sky130'")


def add_limit(page, name, sign, bound):
    page.select_option("#limit-name", name)
    page.select_option("#limit-sign", sign)
    page.fill("#limit-bound", bound)
    page.press("#limit-bound", "Enter")


def saved(page, kind):
    with page.expect_download() as download:
        page.locator("#pareto button", has_text=kind).click()
    return download.value.path().read_bytes()


def test_the_plot_and_the_table_follow_limits_with_a_front_of_their_own(visit, folder, frame):
    page = visit(folder)
    add_limit(page, "area_ge", "<=", "8k")
    add_limit(page, "T", ">=", "1,000")
    add_limit(page, "T", ">=", "2")
    left = frame.query("area_ge <= 8000").dropna(subset="T")
    front = api.pareto(left).sort_values("area_ge")
    assert not left["pareto"][front.index].all()
    expect(page.locator(POINTS)).to_have_count(len(left))
    expect(page.locator(DESIGNS)).to_have_text([f"{r.arch} d={r.d}" for r in front.itertuples()])

    add_limit(page, "time_ns", "<=", "soon")
    expect(page.locator(".chip")).to_have_count(2)
    add_limit(page, "time_ns", "<=", "0,5")
    expect(page.locator("#pareto-note")).to_contain_text("No design is within")
    page.locator(".chip", has_text="≤ 0.5").click()
    expect(page.locator(POINTS).first).to_be_visible()


def test_a_plot_is_saved_as_it_is_shown(visit, folder, frame):
    page = visit(folder, "#limit=d<=4&y=latency_cycles")
    texts = list(ElementTree.fromstring(saved(page, "SVG")).itertext())
    assert {"Latency (cycles)", "gnb-dl-pipo", "d=4"} <= set(texts)
    png = saved(page, "PNG")
    assert png.startswith(b"\x89PNG")
    assert int.from_bytes(png[16:20]) > 3000
    rows = csv.DictReader(saved(page, "CSV").decode().splitlines())
    assert [float(row["area_ge"]) for row in rows] == list(frame.query("d <= 4")["area_ge"])

    *_, last = csv.DictReader(saved(visit(folder, "#"), "CSV").decode().splitlines())
    assert (last["name"], last["standing"]) == ("'=Acme <b>", "quoted")


def test_a_design_is_shown_in_full_by_the_keyboard(gfsim, visit, folder):
    page = visit(folder)
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    button = page.locator(DESIGNS).nth(1)
    button.press("Enter")
    expect(page.locator("#detail")).to_be_focused()
    for key in ("Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#copy")).to_have_text("Copied")
    command = shlex.split(page.evaluate("navigator.clipboard.readText()"))
    record = json.loads(gfsim(*command[1:], "--json").stdout)

    def first_column(title):
        return page.locator(".parts section", has_text=title).locator("td:first-child")

    steps = [step["signal"] for step in record["critical_path"]]
    expect(first_column("Fan-out")).to_have_text(steps)
    blocks = sorted(record["blocks"], key=lambda block: -block["area_um2"])
    expect(first_column("Area by part")).to_have_text([b["name"] for b in blocks if b["area_um2"]])
    assert set(record["params"]) <= set(first_column("Parameters").all_text_contents())
    expect(first_column("Figures")).to_contain_text(["mops_per_kge", "Constant time"])
    page.keyboard.press("Escape")
    expect(page.locator("#detail")).to_be_hidden()
    expect(button).to_be_focused()

    for step in (0, 1):
        page.press("#pareto .chart", "ArrowRight")
        expect(page.locator("#detail h3")).to_contain_text(
            page.locator(DESIGNS).nth(step).inner_text()
        )
    expect(page.locator("#pareto .pareto_selected_marks path")).to_have_count(1)


def test_the_view_is_in_the_link(visit, folder):
    page = visit(folder)
    page.locator("#groups button", has_text="asap7").click()
    add_limit(page, "mops_per_kge", ">=", "1")
    page.select_option("#x", "flip_flops")
    page.select_option("#series", "arch,stages")
    page.uncheck("#front-only")
    page.fill("#filter", "pb")
    expect(page.locator("#table")).not_to_contain_text("gnb")
    page.locator("#table th", has_text="Latency").click()
    page.locator("#pareto .role-legend-label", has_text="pb-karatsuba stages=2").click(force=True)
    page.locator(DESIGNS).last.click()
    page.click("nav >> text=Recommended")

    def view():
        expect(page.locator("#command")).to_contain_text("--tech asap7")
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        expect(page.locator(f"{POINTS}[opacity='0.55']")).to_have_count(1)
        texts = [page.locator(part).text_content() for part in ("#pareto", "#table", "#detail")]
        return [*texts, page.input_value("#filter")]

    before = view()
    page.reload()
    assert view() == before


def test_a_link_that_no_longer_fits_shows_the_usual_view(visit, folder, frame):
    page = visit(
        folder, "#group=a&x=b&series=c&limit=e<=1&limit=d<=x&design=f&sort=g&only=h&label="
    )
    expect(page.locator(POINTS)).to_have_count(len(frame))
    expect(page.locator("#detail")).to_be_hidden()


@pytest.mark.parametrize("width", [390, 1280])
def test_whatever_is_wider_than_the_window_scrolls_in_its_own_box(visit, folder, width):
    page = visit(folder)
    page.set_viewport_size({"width": width, "height": 800})
    visit(folder, "#columns=all&design=pb-karatsuba stages=2").reload()
    expect(page.locator("#detail")).to_be_visible()
    expect(page.locator("[aria-busy=true]")).to_have_count(0)
    beyond = """[...document.querySelectorAll('main *')].filter(node =>
        node.getBoundingClientRect().right > innerWidth && !node.parentNode.closest('.scroll'))"""
    assert page.evaluate(beyond + ".map(node => node.outerHTML)") == []
    assert page.evaluate("detail.scrollWidth") <= width
    assert "…" not in "".join(page.locator(".chart").all_text_contents())


def test_an_estimate_has_the_digits_that_its_error_allows(visit, tmp_path):
    frame = made_up.points(3, fields=[163]).assign(
        technology=["cells", "rough", "unit"],
        area_ge=1_365_331,
        time_ns=9.996,
        latency_cycles=12345,
    )
    errors = {"cells": {"area": 0.06, "delay": 0.116}, "rough": {"area": 0.2}, "unit": {"area": 0}}
    render(made_up.write_sweep(tmp_path, frame, errors=errors), with_figures=True)
    page = visit(tmp_path)
    expect(page.locator("#errors")).to_contain_text(
        "area 6%, delay 12% in cells; area 20% in rough"
    )
    figures = {"cells": ("1,370,000", "10.0"), "rough": ("1,400,000", "10")}
    for index, (name, (area, time)) in enumerate(
        (figures | {"unit": ("1,365,331", "9.996")}).items()
    ):
        page.locator("#groups button", has_text=name).click()
        for row in (page.locator("#table tbody"), page.locator("#recommended tbody").nth(index)):
            assert row.locator("td").all_text_contents()[2:6] == [
                area,
                "12,345",
                row.locator("td").nth(4).inner_text(),
                time,
            ]
        assert f"| {area} | 12,345 |" in (tmp_path / f"tables/mul-m163-{name}.md").read_text()


def test_designs_whose_time_varies_can_be_left_out(visit, tmp_path):
    frame = made_up.points(4, fields=[163]).assign(constant_time=[True, False, True, False])
    render(made_up.write_sweep(tmp_path, frame))
    page = visit(tmp_path, "#rows=all&sort=k&columns=all")
    expect(page.locator("#table td:last-child")).to_have_text(["yes", "no", "yes", "no"])
    page.check("#constant-only")
    expect(page.locator(POINTS)).to_have_count(2)


def test_ten_thousand_points_are_all_there(visit, tmp_path):
    frame = made_up.points(10_000, fields=[163])
    render(made_up.write_sweep(tmp_path, frame))
    page = visit(tmp_path, "#rows=all")
    expect(page.locator("#row-count")).to_have_text("10,000 designs")
    add_limit(page, "k", ">=", "9990")
    expect(page.locator(POINTS)).to_have_count(10)
    page.locator(DESIGNS).first.click()
    expect(page.locator("#detail")).to_contain_text("core.sum2")


@pytest.fixture(scope="module")
def compared(gfsim, root, tmp_path_factory):
    folder = tmp_path_factory.mktemp("compared")
    finished = gfsim(
        "compare", root / "examples/published-table.json", "bernstein", "--out", folder
    )
    assert finished.returncode == 0, finished.stderr
    return folder


def test_a_papers_differing_cells_are_found_in_its_own_layout(visit, compared):
    page = visit(compared)
    page.select_option("#paper", "example")
    grid = page.locator(".grid:visible")
    expect(grid.locator("tbody th")).to_have_text(["d = 8", "d = 16"])
    expect(grid.locator("thead th")).to_contain_text(["Cycles", "AND gates", "Area", "Speed-up"])
    expect(page.locator("tr.cell:visible")).to_contain_text("power")
    page.select_option("#verdict", "differs")
    page.reload()
    expect(page.locator("#cell-count")).to_have_text("1 cell")
    expect(page.locator(".cell:visible:not(.faint) span")).to_have_text(["16", "15[3]"])
    expect(page.locator("li:visible")).to_contain_text("includes the clock that loads")
    page.click("button[data-paper=bernstein][data-verdict=differs]")
    expect(page.locator(".paper:visible h3")).to_have_text("bernstein")


def test_the_same_in_firefox(folder, frame, compared, tmp_path):
    with firefox(tmp_path / "profile", tmp_path) as browser:

        def settle():
            eventually(lambda: browser.texts(DESIGNS) and not browser.texts("[aria-busy=true]"))

        browser.command("Navigate", url=(folder / "report.html").as_uri())
        browser.type("#limit-bound", "8,000" + ENTER)
        settle()
        browser.type("#pareto .chart", RIGHT)
        eventually(lambda: "Critical path" in browser.texts("#detail h4"))
        browser.click("#copy")
        eventually(lambda: browser.texts("#copy") == ["Copied"])
        command = browser.texts("#command")

        browser.command("Refresh")
        settle()
        assert len(browser.texts(POINTS)) == (frame["area_ge"] <= 8000).sum()
        eventually(lambda: browser.texts("#command") == command)
        browser.type("#close", ESCAPE)
        assert browser.evaluate("document.querySelector('#detail').hidden")
        for place, (kind, start) in enumerate(
            {"svg": b"<svg", "png": b"\x89PNG", "csv": b"design,"}.items()
        ):
            browser.click(f"#pareto .saving button:nth-of-type({place + 1})")
            file = tmp_path / f"sky130-pareto.{kind}"
            assert eventually(lambda file=file: file.exists() and file.read_bytes()).startswith(
                start
            )

        browser.command("Navigate", url=(compared / "report.html").as_uri())
        browser.click("button[data-paper=example][data-verdict=differs]")
        assert browser.texts("#cell-count") == ["1 cell"]
