"""synth, calibrate, FPGAs and energy, end to end with the real tools and with broken ones."""

import gzip
import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest
from sweeps import Sweeps

LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
DESIGN = ["pb-digit-serial", "m=19", "d=4"]
FRONT = {
    "technology": "osu018",
    "designs": [{"arch": "pb-digit-serial", "m": 7, "d": [1, 4, 5, 6]}],
    "synthesize": "pareto",
    "liberty": str(LIBERTY),
}


@pytest.fixture
def record(gfsim):
    def run(*arguments):
        finished = gfsim(*arguments, "--json")
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    return run


@pytest.fixture
def sweeps(gfsim, tmp_path):
    return Sweeps(gfsim, tmp_path)


@pytest.fixture
def broken(tmp_path):
    """An environment in which a tool tells its version, and otherwise runs a script."""

    def make(tool, script):
        path = tmp_path / "bin" / tool
        path.parent.mkdir(exist_ok=True)
        real = shutil.which(tool)
        path.write_text(f'#!/bin/sh\ncase $1 in -V|-version) exec {real} "$1";; esac\n{script}\n')
        path.chmod(0o755)
        return {"PATH": f"{path.parent}{os.pathsep}{os.environ['PATH']}"}

    return make


def test_synthesis_confirms_the_estimate(record, tmp_path):
    packed = tmp_path / "my cells; 1.lib.gz"
    packed.write_bytes(gzip.compress(LIBERTY.read_bytes()))
    result = record("synth", *DESIGN, "--liberty", packed, "--keep", tmp_path / "kept files")
    assert result["technology"] == "osu018"
    assert result["area_um2"] == pytest.approx(result["synth_area_um2"], rel=0.05)
    assert result["cpd_ns"] == pytest.approx(result["synth_cpd_ns"], rel=0.15)
    netlist = (tmp_path / "kept files" / "netlist.v").read_text()
    port_bits = 3 * 19 + len(["rst", "start", "done"])
    assert netlist.count("DFFPOSX1") == result["flip_flops"] + port_bits
    assert "CLKBUF" not in netlist


@pytest.mark.parametrize("fpga", ["virtex2", "xilinx7"])
def test_tables_agree_with_synth_xilinx(record, fpga):
    result = record("synth", *DESIGN, "--tech", fpga)
    assert result["luts"] == pytest.approx(result["synth_luts"], rel=0.2)
    assert result["time_levels"] == result["latency_cycles"] * result["lut_levels"]
    assert [result[field] for field in ("area_ge", "cpd_ns", "time_ns")] == [None] * 3


def test_an_inverter_that_drives_data_is_a_table(record, tmp_path):
    design = ["pb-digit-serial", "m=31", "d=4"]
    result = record("synth", *design, "--tech", "virtex2", "--keep", tmp_path)
    script = "script map.ys; write_json netlist.json"
    subprocess.run(["yosys", "-q", "-p", script], cwd=tmp_path, check=True)
    cells = json.loads((tmp_path / "netlist.json").read_text())["modules"]["unit"]["cells"].values()
    data = [net for c in cells for pin, net in c["connections"].items() if pin[0] in "DI"]
    drive_data = [cell["connections"]["O"] in data for cell in cells if cell["type"] == "INV"]
    assert set(drive_data) == {True, False}
    tables = sum(cell["type"].startswith("LUT") for cell in cells)
    assert result["synth_luts"] == tables + sum(drive_data)


def test_no_path_is_parsed_as_script(gfsim, tmp_path):
    folder = tmp_path / 'Bob\'s "run"; $HOME #1'
    folder.mkdir()
    liberty = shutil.copy(LIBERTY, folder)
    options = ["--liberty", liberty, "--keep", folder]
    finished = gfsim("synth", *DESIGN, *options, cwd=folder, env={"TMPDIR": folder})
    assert finished.returncode == 0, finished.stderr
    assert (folder / "netlist.v").exists()


@pytest.mark.parametrize(
    ("name", "cause"), [("cells.lib", "it is an input"), ("design.v", "gfsim did not write it")]
)
def test_keeping_replaces_no_file_of_the_user(gfsim, tmp_path, name, cause):
    liberty = shutil.copy(LIBERTY, tmp_path / name)
    options = ["--liberty", liberty if name == "cells.lib" else LIBERTY, "--keep", tmp_path]
    finished = gfsim("synth", *DESIGN, *options, env={"PATH": ""})
    assert finished.returncode == 2
    assert f"{name}: {cause}" in finished.stderr
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [LIBERTY.read_bytes()]


def test_kept_files_are_replaced_until_they_are_edited(gfsim, broken, tmp_path):
    kept = tmp_path / "kept"
    command = ["synth", *DESIGN, "--liberty", LIBERTY, "--keep", kept]
    assert gfsim(*command).returncode == 0
    for tool in (["yosys", "-s", "map.ys"], ["sta", "-exit", "time.tcl"]):
        copy = shutil.copytree(kept, tmp_path / "copy", dirs_exist_ok=True)
        again = subprocess.run(tool, cwd=copy, capture_output=True, text=True, check=True)
        assert "error" not in (again.stdout + again.stderr).lower()

    assert gfsim(*command, env=broken("sta", "echo 'Error: mine'")).returncode == 1
    assert "Error: mine" in (kept / "sta.log").read_text()
    assert gfsim(*command, env=broken("yosys", "exit 1")).returncode == 1
    assert not (kept / "netlist.v").exists()

    with (kept / "map.ys").open("a") as script:
        script.write("stat\n")
    finished = gfsim(*command)
    assert finished.returncode == 2
    assert "map.ys: it was edited" in finished.stderr


def test_an_fpga_has_a_clock_period_if_its_file_gives_a_delay(record, tmp_path):
    fpga = {"lut_inputs": 4, "level_delay_ns": 1.5, "register_overhead_ns": 1}
    (tmp_path / "mine.json").write_text(json.dumps({"format": 1, "fpga": fpga}))
    result = record("run", *DESIGN, "--tech", tmp_path / "mine.json")
    assert result["cpd_ns"] == 1 + 1.5 * result["lut_levels"]


@pytest.mark.parametrize("technology", [["xilinx7"], ["xilinx7", "sky130"]])
def test_an_fpga_front_is_of_tables_against_levels(sweeps, technology):
    designs = [{"arch": "pb-digit-serial", "m": 17, "d": {"from": 1, "to": 17}}]
    sweeps.run({"technology": technology, "designs": designs})
    rows = [row for row in sweeps.rows() if row["technology"] == "xilinx7"]
    points = [(int(row["luts"]), float(row["time_levels"])) for row in rows]
    for row, point in zip(rows, points, strict=True):
        beaten = any(p != point and p[0] <= point[0] and p[1] <= point[1] for p in points)
        assert row["pareto"] == str(not beaten).lower()


@pytest.mark.parametrize(
    ("tool", "script", "message"),
    [
        ("yosys", "echo 'ERROR: no licence'; exit 1", "Yosys exited with status 1: ERROR: no lic"),
        ("yosys", "kill -SEGV $$", "Yosys was ended by signal 11"),
        ("yosys", "true", "Yosys reported no area"),
        ("sta", "echo 'Error: no cell'; echo 'least period: 1'", "OpenSTA failed: Error: no cell"),
        ("sta", "echo 'least period: -1e30'", "OpenSTA reported no path"),
    ],
)
def test_a_failing_tool_gives_no_number(gfsim, broken, tool, script, message):
    finished = gfsim("synth", *DESIGN, "--liberty", LIBERTY, env=broken(tool, script))
    assert (finished.returncode, finished.stdout) == (1, "")
    assert message in finished.stderr


def test_a_step_of_abc_that_has_nothing_to_do_is_no_failure(gfsim, broken):
    script = (
        f"echo 'ABC: Error: The network is combinational.'; exec {shutil.which('yosys')} \"$@\""
    )
    finished = gfsim("synth", *DESIGN, "--tech", "virtex2", env=broken("yosys", script))
    assert finished.returncode == 0, finished.stderr


def test_a_crash_of_abc_is_reported_with_its_step(gfsim, broken):
    env = broken("berkeley-abc", "echo '+ upsize'; echo 'Out of memory'; exit 1")
    finished = gfsim("synth", *DESIGN, "--liberty", LIBERTY, env=env)
    assert (finished.returncode, finished.stdout) == (1, "")
    assert "ABC could not map the design, in 'upsize' (Out of memory)" in finished.stderr


def test_a_hanging_tool_is_stopped_with_what_it_started(gfsim, broken, tmp_path):
    (tmp_path / "scratch").mkdir()
    env = broken("yosys", f"(sleep 2; touch '{tmp_path}/survived') & wait")
    env["TMPDIR"] = tmp_path / "scratch"
    finished = gfsim("synth", *DESIGN, "--liberty", LIBERTY, "--timeout", 1, env=env)
    assert finished.returncode == 1
    assert "Yosys did not end within 1 s" in finished.stderr
    time.sleep(1.5)
    assert not (tmp_path / "survived").exists()
    assert not list((tmp_path / "scratch").iterdir())


def test_a_missing_tool_is_named_with_its_package(gfsim, tmp_path):
    finished = gfsim("synth", *DESIGN, "--liberty", LIBERTY, env={"PATH": tmp_path})
    assert finished.returncode == 1
    assert "install the package yosys" in finished.stderr


def test_a_sweep_synthesises_its_front_once(sweeps, gfsim, broken):
    sweeps.write(FRONT)
    failed = gfsim(*sweeps.arguments(), env=broken("sta", "echo 'Error: no'"))
    assert failed.returncode == 1
    assert set(sweeps.column("synth_cpd_ns")) == {""}

    assert "0 points already synthesised" in sweeps.run(FRONT).stderr
    on_front = [value == "true" for value in sweeps.column("pareto")]
    assert [value != "" for value in sweeps.column("synth_area_um2")] == on_front
    assert set(on_front) == {True, False}
    tables = sweeps.tables()
    assert ", 0 to synthesise" in sweeps.run(FRONT).stderr
    assert sweeps.tables() == tables

    for shard in "12":
        sweeps.run(FRONT, "--shard", f"{shard}/2", out=shard)
    folder = sweeps.folder
    gfsim("merge", folder / "1", folder / "2", "--out", folder / "merged", "--no-report")
    assert sweeps.tables("merged") == tables


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"liberty": None}, "liberty"),
        ({"liberty": "nowhere.lib"}, "nowhere.lib"),
        ({"synthesize": "paretto"}, "did you mean 'pareto'"),
        ({"objectives": ["synth_cpd_ns"]}, '"synthesize": "all"'),
        ({"objectives": ["luts"]}, "not an FPGA"),
        ({"technology": "virtex2", "objectives": ["time_ns"]}, "level_delay_ns"),
        ({"technology": "unit", "objectives": ["energy_pj"]}, "has no energies"),
    ],
)
def test_a_sweep_that_cannot_give_what_it_asks_for_is_refused(sweeps, keys, message):
    assert message in sweeps.run({**FRONT, **keys}, status=2).stderr
    assert not (sweeps.folder / "out").exists()


def test_calibration_writes_a_technology_with_its_errors(gfsim, record, tmp_path):
    designs = {
        "fitted": ["gnb-dl-pipo m=11 d=2", "pb-mastrovito m=9", "pb-digit-serial m=15 d=1"],
        "held_out": [" ".join(DESIGN)],
    }
    (tmp_path / "designs.json").write_text(json.dumps(designs))
    out = tmp_path / "mine.json"
    command = ["calibrate", "--liberty", LIBERTY, "--designs", tmp_path / "designs.json"]
    finished = gfsim(*command, "--out", out)
    assert finished.returncode == 0, finished.stderr
    assert "[4/4]" in finished.stderr
    calibration = json.loads(out.read_text())["calibration"]
    assert calibration["library"] == "osu018_stdcells"
    assert calibration["cells"]["flip_flop"] == "DFFPOSX1"
    assert calibration["tools"]["yosys"].startswith("Yosys")
    assert calibration["fitted"]["area_error_percent"]["worst"] < 2

    result = record("synth", *DESIGN, "--liberty", LIBERTY, "--tech", out)
    error = 100 * abs(result["cpd_ns"] / result["synth_cpd_ns"] - 1)
    assert calibration["held_out"]["cpd_error_percent"]["worst"] == pytest.approx(error, abs=0.1)


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (lambda text: b"", "empty"),
        (lambda text: text[:100_000], "line"),
        (lambda text: gzip.compress(text)[:5000], "cut short"),
        (lambda text: text.decode().encode("utf-16"), "UTF-16"),
        (lambda text: text.replace(b"next_state", b"other"), "flip-flop"),
    ],
)
def test_an_unreadable_library_leaves_no_output(gfsim, tmp_path, contents, message):
    (tmp_path / "bad.lib").write_bytes(contents(LIBERTY.read_bytes()))
    finished = gfsim("calibrate", "--liberty", "bad.lib", "--out", "mine.json", cwd=tmp_path)
    assert finished.returncode == 2
    assert "bad.lib: " in finished.stderr
    assert message in finished.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["bad.lib"]


def test_calibration_replaces_only_its_own_unedited_file(gfsim, broken, tmp_path):
    designs, out = tmp_path / "designs.json", tmp_path / "mine.json"
    lists = {"fitted": ["pb-mastrovito m=4"], "held_out": ["pb-mastrovito m=5"]}
    designs.write_text(json.dumps(lists))
    command = ["calibrate", "--liberty", LIBERTY, "--designs", designs, "--out"]
    assert gfsim(*command, out).returncode == 0
    first = out.read_text()
    failing = broken("yosys", "exit 3")
    assert (gfsim(*command, out, env=failing).returncode, out.read_text()) == (1, first)

    assert gfsim(*command, out, "--dont-use", "XNOR*").returncode == 0
    calibration = json.loads(out.read_text())["calibration"]
    assert (calibration["dont_use"], calibration["cells"]["xor2"]) == (["XNOR*"], "XOR2X1")

    out.write_text(first.replace('"nand2": 24', '"nand2": 25'))
    for path, cause in [(out, "it was edited"), (designs, "it is an input")]:
        before = path.read_text()
        finished = gfsim(*command, path, env=failing)
        assert (finished.returncode, path.read_text()) == (2, before)
        assert cause in finished.stderr


@pytest.mark.parametrize(
    ("spoil", "key"),
    [
        (lambda t: t["area_um2"].pop("mux2"), "mux2"),
        (lambda t: t["delay_ns"].update(xor2=-0.1), "delay_ns.xor2"),
        (lambda t: t["energy"]["leakage_nw"].update(nand3=1), "nand3"),
        (lambda t: t["load"]["input_pf"].update(xor2=0), "load.input_pf.xor2"),
        (lambda t: t.update(fpga={"lut_inputs": 4}), "area_um2"),
    ],
)
def test_a_wrong_technology_is_refused_by_file_and_key(gfsim, root, tmp_path, spoil, key):
    technology = json.loads((root / "configs/technology/sky130.json").read_text())
    spoil(technology)
    (tmp_path / "mine.json").write_text(json.dumps(technology))
    finished = gfsim("run", *DESIGN, "--tech", tmp_path / "mine.json")
    assert finished.returncode == 2
    assert "mine.json" in finished.stderr
    assert key in finished.stderr


def test_energy_comes_only_when_it_is_asked_for(record, sweeps):
    assert record("run", *DESIGN)["energy_pj"] is None
    alone = record("run", *DESIGN, "--energy")["energy_pj"]
    config = {"designs": [{"arch": "pb-digit-serial", "m": 19, "d": 4}]}
    sweeps.run(config)
    assert sweeps.column("energy_pj") == [""]
    sweeps.run({**config, "constraints": {"energy_pj": {"max": 1e6}}})
    assert float(sweeps.column("energy_pj")[0]) == alone


@pytest.mark.parametrize("arch", ["pb-digit-serial", "pb-mastrovito"])
def test_clock_pins_are_paid_for_every_clock_of_the_interval(record, root, tmp_path, arch):
    technology = json.loads((root / "configs/technology/sky130.json").read_text())
    for figures in technology["energy"].values():
        figures.update(dict.fromkeys(figures, 0))
    technology["energy"]["input_toggle_pj"]["clock"] = 1
    (tmp_path / "clock.json").write_text(json.dumps(technology))
    result = record("run", arch, "m=19", "--energy", "--tech", tmp_path / "clock.json")
    assert result["energy_pj"] == result["flip_flops"] * result["interval_cycles"]
