"""Edited copies of a real library, through the real tools."""

import gzip
import json
import re
import resource
import subprocess
from pathlib import Path

import pytest
from sweeps import Sweeps

OSU018 = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib").read_text()
SYNTH = ["synth", "pb-digit-serial", "m=8", "d=2", "--liberty"]
CAPACITANCES = r"\b(rise_|fall_)?capacitance : [\d.]+;"
WIRES = """wire_load (w) { capacitance : 1; resistance : 1; slope : 1; fanout_length (1, 1); }
default_wire_load : w; nom_process"""


def edited(pattern, replacement, cells=r"\w+", text=OSU018):
    def edit(cell):
        return re.sub(pattern, replacement, cell[0])

    result = re.sub(rf"(?ms)^cell \((?:{cells})\).*?^}}", edit, text)
    assert result != text
    return result


@pytest.fixture(scope="module")
def synth(gfsim, tmp_path_factory):
    def run(text, *options):
        path = tmp_path_factory.mktemp("library") / "cells.lib"
        path.write_text(text, encoding="latin-1")
        return gfsim(*SYNTH, path, "--json", *options)

    return run


def figures(finished):
    assert finished.returncode == 0, finished.stderr
    record = json.loads(finished.stdout)
    return record["synth_area_um2"], record["synth_cpd_ns"]


@pytest.fixture(scope="module")
def unedited(synth):
    return figures(synth(OSU018))


SAME_LIBRARY = {
    "bracketed clock": edited('clocked_on : "CLK"', 'clocked_on : "(CLK)"'),
    "unquoted functions": edited(r'function : "(.*)"', r"function : \1"),
    "dont_use false": edited("area", "dont_use : false; area", "XN?OR2X1"),
    "capital in a unit": OSU018.replace("(1,pf)", "(1,pF)"),
    "wire loads": OSU018.replace("nom_process", WIRES),
    "latin-1": "/* © */" + OSU018,
}


@pytest.mark.parametrize("form", SAME_LIBRARY)
def test_the_form_of_a_library_changes_no_figure(synth, unedited, form):
    assert figures(synth(SAME_LIBRARY[form])) == unedited


def test_defaults_and_shared_pin_groups_are_as_if_written_out(synth, unedited):
    bare = edited(CAPACITANCES, "")
    explicit = edited("direction : input;", "direction : input; capacitance : 0.015;", text=bare)
    shared = edited(r"pin\(A\)[^}]*}\s*pin\(B\)", "pin(A, B)", "XN?OR2X1", bare)
    by_default = shared.replace("nom_process", "default_input_pin_cap : 0.015; nom_process")
    assert figures(synth(by_default)) == figures(synth(explicit)) != unedited


def test_a_flip_flop_that_inverts_is_used_with_an_inverter(synth, unedited):
    finished = synth(edited('next_state : "D"', 'next_state : "!D"', "DFFPOSX1"))
    assert "DFFPOSX1 + INVX1" in finished.stderr
    inverters_um2 = 16 * json.loads(finished.stdout)["flip_flops"]
    # The rest is mapped a little differently, and may take in the inverters.
    assert 0.98 * unedited[0] < figures(finished)[0] <= 1.02 * unedited[0] + inverters_um2


def test_cells_are_left_out_on_request(synth, tmp_path):
    finished = synth(OSU018, "--dont-use", "XNOR*", "--dont-use", "OAI*", "--keep", tmp_path)
    marked = edited("area", "dont_use : true; area", r"XNOR\w*|OAI\w*")
    assert figures(finished) == figures(synth(marked))
    assert not re.search("XNOR|OAI", (tmp_path / "netlist.v").read_text())


@pytest.fixture
def halves(tmp_path):
    """The library's flip-flops in one file, and its other cells in another."""
    paths = [tmp_path / "flip-flops.lib", tmp_path / "logic.lib"]
    for path, left_out in zip(paths, [r"(?!DFF)\w+", r"DFF\w+"], strict=True):
        path.write_text(edited("(?s).+", "", left_out))
    return paths


def test_a_library_may_come_in_several_files(gfsim, halves, unedited, tmp_path):
    for first, second in (halves, halves[::-1]):
        assert figures(gfsim(*SYNTH, first, "--liberty", second, "--json")) == unedited
    assert "give them all" in gfsim(*SYNTH, halves[1]).stderr

    sweeps = Sweeps(gfsim, tmp_path)
    config = {"technology": "osu018", "designs": [{"arch": "pb-digit-serial", "m": 8, "d": 2}]}
    files = [path.name for path in halves]
    sweeps.run(config | {"synthesize": "all", "liberty": files, "objectives": ["synth_energy_pj"]})
    assert float(sweeps.column("synth_area_um2")[0]) == unedited[0]
    assert float(sweeps.column("synth_energy_pj")[0]) > 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (OSU018, "an earlier cell has this name"),
        ("library (other) { nom_voltage : 1.2; }", "1.2 V"),
        ("library (other) {", "third.lib: line 1"),
    ],
    ids=["twice", "voltage", "syntax"],
)
def test_files_that_make_no_one_library_are_refused(gfsim, halves, tmp_path, text, message):
    (tmp_path / "third.lib").write_text(text)
    finished = gfsim(*SYNTH, halves[0], "--liberty", halves[1], "--liberty", tmp_path / "third.lib")
    assert finished.returncode == 2
    assert message in finished.stderr


def test_a_timing_group_without_its_pin_is_named_by_cell_and_line(synth):
    text = edited('related_pin : "B";', "/* gone */", "XOR2X1")
    finished = synth(text)
    line = text[: text.index("/* gone */")].count("\n")
    assert finished.returncode == 2
    assert f"line {line}: the timing group has no related_pin, in cell 'XOR2X1'" in finished.stderr


def write_sparse(path):
    with path.open("wb") as file:
        file.truncate(2 << 30)


@pytest.mark.parametrize(
    ("write", "message"),
    [
        (write_sparse, "larger than 1000 MB"),
        (lambda path: path.write_bytes(gzip.compress(b" " * 2**20) * 2048), "larger than 1000 MB"),
        (lambda path: path.write_text(f"library(a){{{'a:1;' * 10**7}}}"), "no supply voltage"),
    ],
)
def test_a_huge_library_takes_little_memory(program, tmp_path, write, message):
    write(tmp_path / "huge.lib")
    finished = subprocess.run(
        [program, *SYNTH, tmp_path / "huge.lib"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20)),
        capture_output=True,
        text=True,
        check=False,
    )
    assert finished.returncode == 2
    assert message in finished.stderr
