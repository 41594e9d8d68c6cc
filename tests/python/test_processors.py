"""Each processor's exported Verilog gives the simulated result in the simulated clock."""

import subprocess

import pytest

DESIGNS = [
    "ecc m=11 curve.b=0x2d d=4",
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
