"""Energy, its reference and clock gating, end to end with the real tools."""

import json
import os
import re
import statistics
from pathlib import Path

import pytest

LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
PARTS = [f"{part}_energy_pj" for part in ("clock", "logic", "glitch", "leakage")]
INVERTER = "pb-itoh-tsujii m=17 d=2"
# osu018 has none of its own.
CLOCK_GATE = """library (gate) { nom_voltage : 1.8;
  lu_table_template (load) { variable_1 : total_output_net_capacitance; index_1 ("0, 1"); }
  cell (GATE) { area : 100; clock_gating_integrated_cell : latch_posedge_precontrol;
    pin (CK) { direction : input; capacitance : 0.02; clock_gate_clock_pin : true; }
    pin (TEST) { direction : input; capacitance : 0.01; clock_gate_test_pin : true; }
    pin (EN) { direction : input; capacitance : 0.01; clock_gate_enable_pin : true;
      timing () { related_pin : CK; timing_type : setup_rising;
                  rise_constraint (scalar) { values ("0.1"); } } }
    pin (GCK) { direction : output;
      timing () { related_pin : CK; cell_rise (load) { values ("0.1, 1"); }
                  rise_transition (scalar) { values ("0.1"); } } } } }
"""


@pytest.fixture
def synth(gfsim):
    def synthesize(design, *options):
        command = ["synth", *design.split(), "--liberty", LIBERTY, *options]
        finished = gfsim(*command, "--energy", "--json")
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    return synthesize


def test_the_parts_add_up_and_are_shown(run, gfsim):
    record = run("pb-karatsuba m=32", "--energy")
    assert sum(record[part] for part in PARTS) == pytest.approx(record["energy_pj"])
    assert all(record[part] > 0 for part in PARTS)
    assert re.search(
        r"glitches .* pJ +[\d.]+%", gfsim("run", "pb-karatsuba", "m=32", "--energy").stdout
    )


def test_only_leakage_follows_the_clock(run):
    fast, slow = (run(f"{INVERTER} clock_mhz={mhz}", "--energy") for mhz in (100, 1))
    assert [slow[part] / fast[part] for part in PARTS] == pytest.approx([1, 1, 1, 100])


@pytest.mark.parametrize("design", ["pb-mastrovito m=16", "ecc m=17 curve.a=1 curve.b=1 d=3"])
def test_the_standard_error_is_the_scatter_between_seeds(run, design):
    records = [run(design, "--energy", "--seed", seed) for seed in range(12)]
    scatter = statistics.stdev(record["energy_pj"] for record in records)
    assert 0.4 < scatter / statistics.mean(r["energy_error_pj"] for r in records) < 2
    assert run(design, "--energy", "--seed", 0) == records[0]


@pytest.mark.parametrize(
    "design",
    [
        "pb-karatsuba m=24",
        "pb-toeplitz m=17 stages=3",
        "pb-mastrovito m=12 registers=false",
        "pb-almost-inverse m=15",
        "gnb-systolic-1d m=11 d=2 overlap=true",
    ],
)
def test_the_simulated_netlist_confirms_the_estimate(synth, design):
    record = synth(design)
    assert record["energy_pj"] == pytest.approx(record["synth_energy_pj"], rel=0.15)


def test_a_netlist_that_computes_something_else_gives_no_energy(gfsim, tmp_path):
    yosys = tmp_path / "yosys"
    yosys.write_text('#!/bin/sh\nsed -i "s/ ^ / | /" design.v\nPATH=${PATH#*:} exec yosys "$@"\n')
    yosys.chmod(0o755)
    env = {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    finished = gfsim("synth", "pb-mastrovito", "m=4", "--liberty", LIBERTY, "--energy", env=env)
    assert (finished.returncode, finished.stdout) == (1, "")
    assert "does not give the design's results" in finished.stderr


@pytest.mark.parametrize(
    "design",
    [INVERTER, "pb-digit-serial m=11 d=2 optimize=true", "ecc m=11 curve.a=1 curve.b=1 d=3"],
)
def test_clock_gating_saves_energy_and_changes_no_clock(run, gfsim, design):
    plain, gated = (run(f"{design} clock_gating={on}", "--energy") for on in ("false", "true"))
    for same in ("latency_cycles", "flip_flops", "core_xor_gates"):
        assert gated[same] == plain[same]
    for less in ("mux_gates", "area_um2", "clock_energy_pj"):
        assert gated[less] < plain[less]
    checked = gfsim("check", *design.split(), "clock_gating=true", "--verilog")
    assert checked.returncode == 0, checked.stderr


def test_synthesis_uses_the_librarys_clock_gate(synth, root, tmp_path):
    (tmp_path / "gate.lib").write_text(CLOCK_GATE)
    technology = json.loads((root / "configs/technology/osu018.json").read_text())
    technology["area_um2"]["clock_gate"] = 100
    (tmp_path / "mine.json").write_text(json.dumps(technology))
    options = ["--liberty", tmp_path / "gate.lib", "--tech", tmp_path / "mine.json"]
    gated = synth(f"{INVERTER} clock_gating=true", *options, "--keep", tmp_path / "kept")
    (gates,) = (block for block in gated["blocks"] if block["name"] == "clock_gates")
    assert (tmp_path / "kept/netlist.v").read_text().count("  GATE ") == gates["instances"]
    assert gated["area_um2"] == pytest.approx(gated["synth_area_um2"], rel=0.05)
    assert gated["energy_pj"] == pytest.approx(gated["synth_energy_pj"], rel=0.15)
    assert gated["synth_energy_pj"] < 0.9 * synth(INVERTER)["synth_energy_pj"]


@pytest.mark.parametrize(
    ("command", "message"),
    [
        (["run", "--tech", "osu018"], "has no area_um2.clock_gate"),
        (["run", "--tech", "xilinx7"], "flip-flops have enables"),
        (["synth", "--tech", "sky130", "--liberty", LIBERTY], "the library has none"),
    ],
)
def test_clock_gating_is_refused_without_a_gate(gfsim, command, message):
    finished = gfsim(*command, *INVERTER.split(), "clock_gating=true")
    assert finished.returncode == 2
    assert message in finished.stderr
