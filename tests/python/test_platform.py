"""The platform, timing styles, waveforms and faults, through the program."""

import csv
import json

import pytest

AES_PRODUCT = ["pb-digit-serial", "poly=8,4,3,1,0", "d=2", "--in", "a=57", "--in", "b=83"]


def record(gfsim, *arguments, status=0):
    result = gfsim("run", *arguments, "--json")
    assert (result.returncode, result.stderr) == (status, "")
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    "design",
    [
        ["gnb-systolic-2d", "m=163", "d=5"],
        ["pb-digit-serial", "m=233", "instances=3", "bus.width=16", "bus.latency=2"],
        ["pb-almost-inverse", "m=163", "instances=2"],
        ["pb-karatsuba", "m=17"],
    ],
)
def test_the_timing_styles_give_one_record(gfsim, design):
    loose = record(gfsim, *design)
    assert loose["status"] == "ok"
    assert record(gfsim, *design, "--timing", "at") == loose
    assert record(gfsim, *design, "--timing", "clocked") == loose


def test_area_covers_all_instances(gfsim):
    one, three = (record(gfsim, "gnb-dl-pipo", "m=163", f"instances={n}") for n in (1, 3))
    for field in ("area_ge", "flip_flops", "interface_flip_flops"):
        assert three[field] == pytest.approx(3 * one[field])
    assert three["latency_cycles"] == one["latency_cycles"]


def test_a_32_bit_axi_bus_gains_nothing_beyond_d_5(gfsim, root, tmp_path):
    config = root / "configs/sweeps/bus-width.json"
    assert gfsim("sweep", config, "--out", tmp_path, "--no-report").returncode == 0
    with (tmp_path / "results.csv").open() as file:
        rows = [r for r in csv.DictReader(file) if (r["bus.width"], r["instances"]) == ("32", "2")]
    assert min(int(r["d"]) for r in rows if float(r["bus_utilization"]) == 1) == 5
    assert max(int(r["d"]) for r in rows if r["pareto"] == "true") == 5


@pytest.mark.parametrize(("d", "latency"), [(1, 163), (32, 6), (162, 2), (163, 1)])
def test_the_waveform_has_the_reported_latency(gfsim, tmp_path, d, latency):
    path = tmp_path / "product.vcd"
    run = record(gfsim, "gnb-dl-pipo", "m=163", f"d={d}", "--vcd", path)
    lines = path.read_text().splitlines()
    codes = {line.split()[4]: line.split()[3] for line in lines if line.startswith("$var")}
    # The clock is written first, so an edge comes before what it causes.
    load_to_done = lines[lines.index("1" + codes["start"]) : lines.index("1" + codes["done"])]
    assert load_to_done.count("1" + codes["clk"]) - 1 == run["latency_cycles"] == latency


def test_a_flip_shows_both_outputs(gfsim):
    result = gfsim("run", *AES_PRODUCT, "--flip", "r:4@4")
    assert result.returncode == 1
    assert "result is 0xd1, expected 0xc1" in result.stdout


def test_a_flip_that_stops_done_leaves_no_latency(gfsim):
    run = record(gfsim, *AES_PRODUCT, "--flip", "busy:0@1", status=1)
    assert "'done' did not rise" in run["reason"]
    assert run["latency_cycles"] is run["time_ns"] is run["sustained_mops"] is None


def test_an_unknown_register_gets_the_whole_list(gfsim):
    result = gfsim("run", "gnb-systolic-2d", "m=163", "d=1", "k=5", "--flip", "nothing:0@1")
    assert result.returncode == 2
    assert "pe_0_0.s" in result.stderr
    assert "pe_4_4.s" in result.stderr


def test_check_takes_one_design_or_draws_some(gfsim):
    assert "3 designs conform" in gfsim("check", "gnb-dl-pipo", "--designs", 3).stdout
    assert "1 design conforms" in gfsim("check", "gnb-dl-pipo", "m=11", "d=3").stdout
    assert gfsim("check", "gnb-dl-pipo", "m=11", "--designs", 3).returncode == 2
