"""Pipelines, overlapped arrays and bare logic, through every command."""

import json
import re
import subprocess

import pytest

PLATFORM = ["transaction_cycles", "sustained_mops", "bus_utilization", "accelerator_utilization"]
OVERLAPPED = [
    "pb-karatsuba m=32 stages=3 optimize=true",
    "gnb-systolic-1d m=35 d=2 overlap=true",
    "gnb-systolic-2d m=35 d=1 overlap=true",
]


@pytest.mark.parametrize("design", OVERLAPPED)
@pytest.mark.parametrize("platform", ["", "instances=3 bus.latency=2"])
def test_a_wide_bus_reaches_the_interval_in_every_style(run, design, platform):
    line = f"{design} {platform} bus.width=1024"
    first, *others = (run(line, "--timing", style) for style in ("lt", "at", "clocked"))
    assert first["interval_cycles"] == first["params"].get("n", 1)
    assert first["sustained_mops"] == pytest.approx(first["throughput_mops"])
    assert first["accelerator_utilization"] == 1
    for other in others:
        assert [other[field] for field in PLATFORM] == [first[field] for field in PLATFORM]


def test_a_narrow_bus_is_the_limit(run):
    record = run("pb-karatsuba m=128 stages=2")
    assert record["bus_utilization"] == 1
    assert record["sustained_mops"] == pytest.approx(record["fmax_mhz"] / 12)


@pytest.mark.parametrize("design", [*OVERLAPPED, "pb-toeplitz m=17 registers=false optimize=true"])
def test_it_is_proved_and_its_verilog_passes(gfsim, design):
    assert json.loads(gfsim("prove", *design.split(), "--json").stdout)["proved"]
    checked = gfsim("check", *design.split(), "--verilog")
    assert checked.returncode == 0, checked.stderr


def test_the_exported_bench_has_several_operations_in_flight(gfsim, tmp_path):
    gfsim("export", "pb-mastrovito", "m=8", "stages=3", "--top", "t", "--out", tmp_path)
    # This cut takes a value only once the one before has left.
    verilog, count = re.subn(
        r"cut_2 <= ", "if (loaded[2] !== 1'b1) cut_2 <= ", (tmp_path / "t.v").read_text()
    )
    assert count == 1
    (tmp_path / "t.v").write_text(verilog)
    subprocess.run(["iverilog", "-g2012", "-o", "sim", "t.v", "t_tb.v"], cwd=tmp_path, check=True)
    bench = subprocess.run(["vvp", "-n", "sim"], cwd=tmp_path, capture_output=True, text=True)
    assert "FAIL: result" in bench.stdout + bench.stderr


def test_bare_logic_has_only_data_ports_and_takes_its_delay(gfsim, run, tmp_path):
    record = run("pb-karatsuba m=32 registers=false")
    assert (record["latency_cycles"], record["interval_cycles"], record["flip_flops"]) == (0, 1, 0)
    assert record["time_ns"] == record["cpd_ns"] > 0
    gfsim("export", "pb-karatsuba", "m=32", "registers=false", "--out", tmp_path)
    verilog = next(tmp_path.glob("*_no_registers.v")).read_text()
    assert re.findall(r"(?:input|output) +wire +(?:\[.*?\])? *(\w+)", verilog) == [
        "a",
        "b",
        "result",
    ]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("pb-digit-serial m=17 stages=2", "stages"),
        ("gnb-dl-pipo m=11 overlap=true", "overlap"),
        ("pb-hybrid m=17 registers=false", "registers"),
        ("pb-karatsuba m=17 stages=17", "stages"),
        ("pb-karatsuba m=17 stages=2 registers=false", "stages=2 needs registers=true"),
        ("pb-itoh-tsujii m=17 multiplier=pb-toeplitz multiplier.registers=false", "registers=true"),
    ],
)
def test_what_a_design_cannot_honour_is_refused_by_name(gfsim, line, cause):
    refused = gfsim("run", *line.split())
    assert refused.returncode == 2
    assert cause in refused.stderr


def test_units_are_optimised_with_their_owner(run):
    line = "pb-itoh-tsujii m=31 multiplier=pb-karatsuba optimize=true"
    assert run(line)["xor_gates"] < run(line, "multiplier.optimize=false")["xor_gates"]


@pytest.mark.parametrize(
    "design",
    [
        "pb-recursive m=8",
        "pb-recursive m=40 unreduced=true",
        "pb-recursive m=163 levels=40 stages=2",
        "pb-digit-recursive m=47 d=16 stages=3",
        "pb-serial-karatsuba m=47 splits=2 stages=2",
    ],
)
def test_a_recursive_multiplier_is_proved_and_shows_its_recursion(gfsim, run, design):
    assert json.loads(gfsim("prove", *design.split(), "--json").stdout)["proved"]
    first = run(design)["notes"][0]
    assert re.fullmatch(r"M\(\d+\): \S+ of .*M.*", first)
    assert first in gfsim("run", *design.split()).stdout


def test_a_recursive_unit_is_optimised_though_its_owner_is_not(run):
    params = run("pb-itoh-tsujii m=31 multiplier=pb-recursive")["params"]
    assert (params["optimize"], params["multiplier.optimize"]) == (False, True)
