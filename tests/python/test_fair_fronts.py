"""A front compares like with like, on true figures."""

import json
import re

import pytest
from sweeps import one_entry

import gfsim as api

AES = "8,4,3,1,0"


def front_values(sweeps, name):
    return {row[name] for row in sweeps.rows(name="pareto.csv")}


def test_the_latency_range_covers_the_fastest_and_slowest_scalars(gfsim, run):
    design = "ecc curve=K-163 coordinates=lopez-dahab"
    record = run(design, "--vectors", 2)
    assert record["latency_cycles"] == 17_270
    assert record["latency_min_cycles"] <= run(design, "--in", "k=1")["latency_cycles"] == 422
    assert record["latency_max_cycles"] == 26_504
    assert "varies" in gfsim("run", *design.split(), "--vectors", 1).stdout


def test_bare_logic_has_a_front_of_its_own(sweeps):
    bare = {"arch": "pb-mastrovito", "m": 8, "registers": [True, False]}
    sweeps.run({"designs": [bare, {"arch": "pb-digit-serial", "m": 8, "d": [1, 8]}]})
    frame = api.load(sweeps.folder / "out")
    assert list(frame["pareto"]) == [True, True, True, False]
    assert list(api.pareto(frame).index) == [0, 1, 2]


def test_the_default_curve_processor_takes_constant_time(run):
    record = run("ecc curve=K-163")
    assert record["params"]["coordinates"] == "montgomery"
    assert record["latency_min_cycles"] == record["latency_max_cycles"]


def test_a_latency_that_varies_is_sampled_until_its_mean_is_known(run):
    design = f"pb-almost-inverse poly={AES} w=1"
    mean = run(design, "--vectors", 100_000)["latency_cycles"]
    records = [run(design, "--seed", seed) for seed in range(8)]
    errors = [record["latency_cycles"] / mean - 1 for record in records]
    assert 0 < (sum(error**2 for error in errors) / len(errors)) ** 0.5 < 0.01
    assert (records[0]["latency_min_cycles"], records[0]["latency_max_cycles"]) == (1, 14)
    assert run(design, "instances=3", "--seed", 0)["latency_cycles"] == records[0]["latency_cycles"]
    assert run(design, "--vectors", 5)["vectors_checked"] < 10


def test_a_summary_marks_a_latency_that_varies(sweeps):
    assert "varies" in sweeps.run({"designs": {"arch": "pb-almost-inverse", "m": 8}}).stdout
    assert "varies" not in sweeps.run(one_entry()).stdout


def test_a_summary_gives_the_command_that_measures_what_the_sweep_did(sweeps):
    assert "d=8 --energy\n" in sweeps.run({**one_entry(), "energy": True}).stdout


@pytest.mark.parametrize(
    ("design", "levels"),
    [
        ("pb-digit-serial m=15 d=4", 0),
        ("pb-karatsuba m=15", 0),
        ("pb-digit-serial poly=15,1,0 d=4 reduce=sum", 2),
        ("pb-hybrid poly=15,1,0 d=4", 1),
        ("pb-hybrid poly=15,14,0 d=15", 14),
    ],
)
def test_time_includes_the_logic_at_the_ports(run, root, design, levels):
    xor_ns = json.loads((root / "configs/technology/unit.json").read_text())["delay_ns"]["xor2"]
    cells = run(design, "--tech", "unit")
    assert cells["io_delay_ns"] == pytest.approx(levels * xor_ns)
    clocks_ns = cells["latency_cycles"] * cells["cpd_ns"]
    assert cells["time_ns"] == pytest.approx(clocks_ns + cells["io_delay_ns"])

    fpga = run(design, "--tech", "xilinx7")
    assert levels / 5 <= fpga["io_lut_levels"] <= levels
    clocks_levels = fpga["latency_cycles"] * fpga["lut_levels"]
    assert fpga["time_levels"] == clocks_levels + fpga["io_lut_levels"]


def test_area_and_throughput_are_both_of_all_instances(sweeps):
    sweeps.run({**one_entry(instances=[1, 2]), "objectives": ["area_ge", "throughput_mops"]})
    one, two = map(float, sweeps.column("throughput_mops"))
    assert two == pytest.approx(2 * one)
    assert sweeps.column("pareto") == ["true", "true"]


@pytest.mark.parametrize(
    ("entry", "key", "values"),
    [
        ({"arch": "pb-karatsuba"}, "poly", ["15,1,0", "15,14,0"]),
        ({"arch": "gnb-dl-pipo", "m": 11}, "T", ["2", "6"]),
        ({"arch": "pb-toeplitz", "m": 15}, "shift", ["1", "9"]),
        ({"arch": "pairing", "m": 7}, "b", ["0", "1"]),
        ({"arch": "ecc", "m": 7}, "curve.b", ["0x1", "0x55"]),
    ],
)
def test_each_function_has_its_own_front(sweeps, entry, key, values):
    summary = sweeps.run({"designs": [{**entry, key: values}]}).stdout
    assert front_values(sweeps, key) == set(values)
    assert all(f" {key}={value}: 1 of 1 point" in summary for value in values)


def test_two_bases_compete_unless_there_are_two_moduli(sweeps):
    def fronts(**keys):
        entry = {"arch": ["pb-hybrid", "gnb-dl-pipo"], "m": 11, **keys}
        return re.findall(
            r"^op=mul m=11 technology=sky130 ?(.*):",
            sweeps.run({"designs": entry}).stdout,
            re.MULTILINE,
        )

    assert fronts(poly="11,2,0") == [""]
    assert fronts(poly=["11,2,0", "11,9,0"]) == ["poly=11,2,0", "poly=11,9,0", ""]


def test_the_order_of_objectives_changes_no_front(sweeps):
    config = {**one_entry(d=[1, 2, 11]), "technology": ["sky130", "xilinx7"]}
    assert "lacks" not in sweeps.run(config, out="default").stderr
    message = sweeps.run({**config, "objectives": ["time_ns", "area_ge"]}).stderr
    assert "area_ge is a goal, but 'xilinx7' lacks it" in message
    assert sweeps.tables() == sweeps.tables("default")
    assert front_values(sweeps, "technology") == {"sky130", "xilinx7"}
    assert "on no front" in sweeps.run({**config, "objectives": ["area_ge"]}).stderr
