"""The exported Verilog of every architecture, under Verilator, Icarus and Yosys."""

import json
import subprocess


def icarus(folder, *files):
    subprocess.run(["iverilog", "-g2012", "-o", "sim", *files], cwd=folder, check=True)
    return subprocess.run(["vvp", "-n", "sim"], cwd=folder, capture_output=True, text=True)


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


def test_a_missing_tool_names_its_package(gfsim):
    check = gfsim("check", "pb-squarer", "m=8", "--verilog", env={"PATH": "/nonexistent"})
    assert check.returncode == 1
    assert "install the package verilator" in check.stderr
