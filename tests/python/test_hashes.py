"""GHASH and POLYVAL, and the inverter through subfields."""

import json
from pathlib import Path

import pytest

import gfsim as api

KNOWN = json.loads((Path(__file__).parents[1] / "data" / "vectors-hashes.json").read_text())
KEY, BLOCK = "00" * 15 + "01", "ab" * 16
CORES = [
    "",
    "ways=3 multiplier.d=32",
    "multiplier=pb-karatsuba multiplier.stages=2",
    "multiplier=pb-karatsuba multiplier.stages=2 ways=5",
]


@pytest.mark.parametrize("name", ["ghash", "polyval"])
@pytest.mark.parametrize("core", CORES)
def test_the_standards_answers(run, name, core):
    for vector in KNOWN[name]["vectors"][:: 1 if core == "" else 3]:
        operands = ["--in", f"h={vector['H']}", "--in", f"message={' '.join(vector['blocks'])}"]
        record = run(f"{name} {core}", *operands)
        assert record["outputs"] == {"result": vector["result"]}, vector["name"]


@pytest.mark.parametrize(("ways", "interval"), [(1, 5), (2, 2.5), (3, 5 / 3), (5, 1), (7, 1)])
def test_ways_share_a_products_clocks(run, ways, interval):
    record = run(f"ghash multiplier.d=32 ways={ways}")
    assert record["interval_cycles"] == pytest.approx(interval)
    assert record["multipliers"] == min(ways, 5)
    assert record["throughput_gbps"] == pytest.approx(128 / interval / record["cpd_ns"])
    assert record["constant_time"] is True


@pytest.mark.parametrize("core", CORES[:3])
def test_the_timing_styles_agree(run, core):
    records = [run(f"polyval {core} --vectors 2 --timing {t}") for t in ("lt", "at", "clocked")]
    assert records[0]["status"] == "ok"
    assert records[1:] == records[:1] * 2


@pytest.mark.parametrize("name", ["ghash", "polyval"])
def test_the_verilog_streams(gfsim, name):
    checked = gfsim("check", name, "ways=2", "multiplier.d=16", "--verilog")
    assert (checked.returncode, checked.stderr) == (0, "")


def test_energy_is_that_of_a_block(run):
    slow, fast = (run(f"ghash multiplier.d={d} --energy") for d in (4, 32))
    assert 0 < fast["clock_energy_pj"] < slow["clock_energy_pj"] / 4


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (f"--in h={KEY[2:]} --in message={BLOCK}", "input h: it has 15 bytes, but must have 16"),
        (f"--in h={KEY} --in message={BLOCK}00", "input message: it has 17 bytes, but must be"),
        (f"--in h={KEY} --in message=", "input message: it has 0 bytes"),
        (f"--in h={KEY} --in message={BLOCK}0", "not whole bytes"),
        ("m=127", "m=128"),
        ("bus.protocol=apb", "takes a stream"),
    ],
)
def test_what_does_not_fit_is_refused_by_name(gfsim, words, message):
    finished = gfsim("run", "ghash", *words.split())
    assert finished.returncode == 2
    assert message in finished.stderr


def test_python_takes_bytes_up_to_a_limit():
    key, block = bytes(range(16)), b"sixteen letters."
    as_hex = api.run("ghash", {}, inputs={"h": key.hex(), "message": block.hex()})
    assert api.run("ghash", {}, inputs={"h": key, "message": block}) == as_hex
    with pytest.raises(api.BadInput, match="131,072 bytes"):
        api.run("ghash", {}, inputs={"h": key, "message": block * 4096})


def test_a_search_says_why_nothing_can_be_built(gfsim):
    answer = gfsim("find", "op=ghash", "bus.protocol=apb", "--points", 2).stdout
    assert "None can be built" in answer
    assert "AXI4-Stream" in gfsim("describe", "ghash").stdout
