"""`bus.protocol`: what it costs, what is exported, and that core under other people's masters."""

import json
import subprocess

import pytest
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

PRODUCT = "pb-digit-serial m=163 d=8"


@pytest.fixture
def export(gfsim, tmp_path):
    def write(design):
        done = gfsim("export", *design.split(), "--top", "core", "--out", tmp_path)
        assert done.returncode == 0, done.stderr
        return tmp_path

    return write


@pytest.fixture
def drive(export):
    """Runs the matching tests of bus_masters.py, and gives their number."""

    def run_tests(design, case, pattern):
        folder = export(design)
        runner = get_runner("icarus")
        where = {"hdl_toplevel": "core", "build_dir": folder / "sim"}
        runner.build(sources=[folder / "core.v"], timescale=("1ns", "1ns"), **where)
        results = runner.test(
            test_module="bus_masters",
            test_filter=pattern,
            seed=1,
            extra_env={"BUS_CASE": json.dumps(case)},
            **where,
        )
        tests, failures = get_results(results)
        assert failures == 0
        return tests

    return run_tests


def numbers(texts):
    return {name: int(text, 16) for name, text in texts.items()}


@pytest.mark.parametrize(
    "bus",
    [
        "bus.protocol=axi4-lite",
        "bus.protocol=axi4-lite bus.width=64 clock_gating=true",
        "bus.protocol=apb",
        "bus.protocol=apb bus.width=8",
    ],
)
def test_outside_masters_drive_an_exponentiator(run, drive, bus):
    design = "gnb-exp m=35 d=7"
    record = run(design, "--in", "a=5a5c3c3e1", "--in", "p=4deadbeef")
    case = {
        "bits": 35,
        "inputs": {"a": 0x5A5C3C3E1, "p": 0x4DEADBEEF},
        "outputs": numbers(record["outputs"]),
        "secrets": ["p"],
        "latency_cycles": record["latency_cycles"],
    }
    is_axi = "axi" in bus
    tests = drive(f"{design} {bus}", case, "." if is_axi else r"\.(?!axi_)")
    assert tests == (6 if is_axi else 4)


def test_an_outside_axi_master_gets_a_nist_key_pair_from_the_curve_processor(run, drive, root):
    known = json.loads((root / "tests/data/vectors-ecc.json").read_text())
    pair = next(vector for vector in known["vectors"] if vector["curve"] == "B-163")
    curve = known["curves"]["B-163"]
    case = {
        "bits": 163,
        "inputs": numbers({"k": pair["inputs"]["k"], "px": curve["gx"], "py": curve["gy"]}),
        "outputs": numbers({**pair["result"], "infinity": "0"}),
        "secrets": ["k"],
        "latency_cycles": run("ecc curve=B-163")["latency_cycles"],
    }
    assert drive("ecc curve=B-163 bus.protocol=axi4-lite", case, r"\.operation") == 1


@pytest.mark.parametrize(
    "design",
    [
        "pb-digit-serial m=131 d=50 bus.protocol=axi4-lite",
        "pb-almost-inverse m=9 bus.protocol=apb bus.width=16",
        "pb-karatsuba m=9 stages=3 optimize=true bus.protocol=axi4-lite bus.width=64",
        "pb-squarer m=8 bus.protocol=apb bus.width=8",
        "gnb-systolic-2d m=11 d=2 overlap=true bus.protocol=apb",
        "gnb-exp m=11 clock_gating=true bus.protocol=apb",
    ],
)
def test_both_engines_verilator_icarus_and_yosys_agree(gfsim, design):
    checked = gfsim("check", *design.split(), "--verilog")
    assert (checked.returncode, checked.stderr) == (0, "")


def test_the_c_header_has_the_manuals_map(export):
    folder = export("gnb-exp m=131 bus.protocol=apb bus.width=16")
    facts = {
        "SPAN_BYTES": 1 << 20,
        "BUS_BYTES": 2,
        "CONTROL_OFFSET": 0,
        "CONTROL_START": 1,
        "CONTROL_ACKNOWLEDGE": 2,
        "STATUS_OFFSET": 8,
        "STATUS_BUSY": 1,
        "STATUS_DONE": 2,
        "STATUS_TIMED_OUT": 4,
        "LATENCY_OFFSET": 0x10,
        "OPERAND_A_OFFSET": 0x1000,
        "OPERAND_P_OFFSET": 0x2000,
        "OPERAND_P_BITS": 131,
        "OPERAND_P_BYTES": 24,
        "RESULT_RESULT_OFFSET": 0x80000,
    }
    lines = [f'_Static_assert(CORE_{name} == {value}, "");' for name, value in facts.items()]
    (folder / "driver.c").write_text("\n".join(['#include "core.h"', *lines, ""]))
    flags = ["-std=c11", "-Wall", "-pedantic", "-Werror", "-fsyntax-only"]
    subprocess.run(["cc", *flags, folder / "driver.c"], check=True)


def test_a_header_of_ones_own_stops_the_export(gfsim, tmp_path):
    (tmp_path / "core.h").write_text("mine")
    done = gfsim("export", *PRODUCT.split(), "bus.protocol=apb", "--top", "core", "--out", tmp_path)
    assert done.returncode == 2
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"core.h": "mine"}


@pytest.mark.parametrize("protocol", ["axi4-lite", "apb"])
def test_the_record_counts_the_bus(run, protocol):
    bare, whole = (run(PRODUCT, f"bus.protocol={name}", "--energy") for name in ("none", protocol))
    assert (bare["interface_flip_flops"], whole["interface_flip_flops"]) == (3 * 163, 0)
    assert whole["flip_flops"] > bare["flip_flops"] + 3 * 163
    for field in ("area_ge", "energy_pj"):
        assert whole[field] > bare[field]
    for field in ("latency_cycles", "core_and_gates", "core_flip_flops", "constant_time"):
        assert whole[field] == bare[field]
    # Three values of six words and the start, at two clocks each; and one to fill the result.
    assert whole["interval_cycles"] == 2 * (3 * 6 + 1) + whole["latency_cycles"] + 1
    assert whole["transaction_cycles"] == whole["interval_cycles"]
    assert whole["sustained_mops"] == pytest.approx(whole["throughput_mops"])


def test_a_bus_has_a_front_of_its_own(sweeps):
    protocols = ["none", "axi4-lite", "apb"]
    entry = {"arch": "pb-digit-serial", "m": 11, "d": 2, "bus.protocol": protocols}
    sweeps.run({"designs": [{**entry, "instances": [1, 2]}]})
    rows = sweeps.rows()
    assert [row["bus.protocol"] for row in rows if row["pareto"] == "true"] == protocols
    assert len({row["area_ge"] for row in rows}) == 6


@pytest.mark.parametrize(
    ("command", "complaint"),
    [
        ("run pb-squarer m=8 bus.protocol=axi4-lite bus.width=16", "allows 32, 64"),
        ("run pb-squarer m=8 bus.protocol=apb bus.width=64", "allows 8, 16, 32"),
        ("run pb-squarer m=8 bus.protocol=wishbone", "axi4-lite"),
        ("run pb-karatsuba m=8 registers=false bus.protocol=apb", "is bare logic"),
        ("export pb-karatsuba m=8 registers=false bus.protocol=apb --out rtl", "is bare logic"),
        ("export pb-squarer m=8 bus.width=64 --out rtl", "unless there is a bus.protocol"),
        ("export pb-squarer m=8 bus.protocol=apb --top pclk --out rtl", "'pclk' cannot name"),
        ("prove pb-karatsuba m=8 bus.protocol=apb", "without its bus.protocol"),
    ],
)
def test_what_cannot_be_built_is_refused_by_name(gfsim, tmp_path, command, complaint):
    done = gfsim(*command.split(), cwd=tmp_path)
    assert done.returncode == 2
    assert complaint in done.stderr
    assert not list(tmp_path.iterdir())
