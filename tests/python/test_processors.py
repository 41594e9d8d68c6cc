"""Each processor's exported Verilog gives the simulated result in the simulated clock."""

import subprocess

import pytest

DESIGNS = [
    "ecc m=11 curve.b=0x2d d=4",
    "ecc-pipelined m=11 curve.b=0x2d multipliers=2 multiplier.stages=2",
    "ecc-compact m=11 curve.b=0x2d d=3",
    "pairing m=11 d=4 algorithm=2 lanes=3 overhead=3",
]


@pytest.mark.parametrize("design", DESIGNS)
def test_the_exported_test_bench_passes_under_verilator(gfsim, tmp_path, design):
    exported = gfsim("export", *design.split(), "--out", tmp_path, "--top", "dut")
    assert exported.returncode == 0, exported.stderr
    verilate = ["verilator", "--binary", "--top-module", "dut_tb", "dut.v", "dut_tb.v"]
    unoptimised = ["-MAKEFLAGS", "OPT_FAST=-O0 OPT_GLOBAL=-O0"]
    subprocess.run([*verilate, *unoptimised], cwd=tmp_path, check=True, timeout=600)
    bench = subprocess.run(
        [tmp_path / "obj_dir" / "Vdut_tb"], capture_output=True, text=True, timeout=60, check=True
    )
    assert "PASS" in bench.stdout


def test_a_varying_time_comes_with_operands_that_show_it(run):
    design = "ecc m=11 coordinates=lopez-dahab"
    record = run(design, "--in", "k=5")
    assert record["constant_time"] is False
    first, second = record["timing_witnesses"]
    assert first["latency_cycles"] != second["latency_cycles"]
    for witness in (first, second):
        inputs = [f"--in={port}={value}" for port, value in witness["inputs"].items()]
        assert run(design, *inputs)["latency_cycles"] == witness["latency_cycles"]
    assert run("ecc m=11")["constant_time"] is True


def test_the_two_ends_on_b163(run):
    fastest = run("ecc-pipelined curve=B-163")
    assert fastest["multipliers"] == 3
    assert fastest["latency_cycles"] < 450
    smallest = run("ecc-compact curve=B-163", "--in", "k=1")
    assert smallest["area_ge"] < 10_000
    assert smallest["outputs"]["x"] == "0x3f0eba16286a2d57ea0991168d4994637e8343e36"


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [(["k=0"], "the point at infinity"), (["k=5", "px=1"], "px is not on the curve")],
)
def test_what_has_no_x_is_refused(gfsim, inputs, cause):
    done = gfsim("run", "ecc-compact", "curve=K-163", *(f"--in={item}" for item in inputs))
    assert done.returncode == 2
    assert cause in done.stderr
