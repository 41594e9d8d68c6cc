"""The exported Verilog of every architecture, under Verilator, Icarus and Yosys."""

import json
import subprocess

import pytest


def icarus(folder, *files):
    subprocess.run(["iverilog", "-g2012", "-o", "sim", *files], cwd=folder, check=True)
    return subprocess.run(["vvp", "-n", "sim"], cwd=folder, capture_output=True, text=True)


def verilator_says(folder, *arguments):
    command = ["verilator", "--lint-only", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True).stderr


def test_every_architecture_on_random_parameters(gfsim):
    names = [entry["arch"] for entry in json.loads(gfsim("list", "--json").stdout)]
    assert len(names) >= 4
    checks = (gfsim("check", name, "--designs", 3, "--verilog") for name in names)
    assert [check.stderr for check in checks if check.returncode != 0] == []


def test_the_bench_fails_for_a_wrong_gate_and_for_a_wrong_latency(gfsim, tmp_path):
    gfsim("export", "gnb-dl-pipo", "m=11", "d=3", "--top", "t", "--out", tmp_path)
    original = (tmp_path / "t.v").read_text()
    assert "PASS" in icarus(tmp_path, "t.v", "t_tb.v").stdout
    for right, wrong, complaint in [
        (" ^ ", " | ", "FAIL: result"),
        ("count == 2'h3", "count == 2'h2", "FAIL: done"),
    ]:
        assert right in original
        (tmp_path / "t.v").write_text(original.replace(right, wrong))
        run = icarus(tmp_path, "t.v", "t_tb.v")
        assert run.returncode != 0
        assert complaint in run.stdout + run.stderr


def test_two_designs_share_a_project(gfsim, tmp_path):
    for d in (2, 3):
        assert (
            gfsim("export", "gnb-systolic-2d", "m=11", f"d={d}", "--out", tmp_path).returncode == 0
        )
    designs = [path.name for path in tmp_path.glob("*.v") if not path.stem.endswith("_tb")]
    assert len(designs) == 2
    assert "PASS" in icarus(tmp_path, *designs, next(tmp_path.glob("*_tb.v"))).stdout


@pytest.mark.parametrize("timescale", ["", "`timescale 1ns/1ps\n"])
def test_verilator_is_silent_beside_another_file_in_either_order(gfsim, tmp_path, timescale):
    gfsim("export", "gnb-systolic-2d", "m=11", "d=3", "--top", "t", "--out", tmp_path)
    module = "module mine(input wire i, output wire o);\n  assign o = i;\nendmodule\n"
    (tmp_path / "mine.v").write_text(timescale + module)
    for options, files in [("-Wall", ["t.v", "mine.v"]), ("--timing", ["t.v", "t_tb.v", "mine.v"])]:
        assert verilator_says(tmp_path, options, "-Wno-MULTITOP", *files) == ""
        assert verilator_says(tmp_path, options, "-Wno-MULTITOP", *reversed(files)) == ""


@pytest.mark.parametrize(
    "name", ["wone", "wreal", "bool", "randomize", "std", "uwire", "soft", "clk", "a", "result"]
)
def test_a_reserved_word_or_a_port_cannot_name_the_module(gfsim, tmp_path, name):
    done = gfsim("export", "pb-digit-serial", "m=8", "--top", name, "--out", tmp_path / "out")
    assert done.returncode == 2
    assert f"'{name}' cannot name" in done.stderr
    assert not (tmp_path / "out").exists()


def test_a_register_gives_way_to_the_name_of_its_module(gfsim, tmp_path):
    gfsim("export", "pb-digit-serial", "m=8", "d=2", "--top", "r", "--out", tmp_path)
    assert "reg [7:0] r_1;" in (tmp_path / "r.v").read_text()
    assert verilator_says(tmp_path, "-Wall", "r.v") == ""


def test_a_missing_tool_names_its_package(gfsim):
    check = gfsim("check", "pb-squarer", "m=8", "--verilog", env={"PATH": "/nonexistent"})
    assert check.returncode == 1
    assert "install the package verilator" in check.stderr
