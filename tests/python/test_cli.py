"""The commands for one design, as a user types them."""

import json
import re
import shutil
import subprocess
from pathlib import Path

import pytest


def test_every_architecture_is_listed_and_described(gfsim):
    listed = json.loads(gfsim("list", "--json").stdout)
    assert [line.split()[:2] for line in gfsim("list").stdout.splitlines()] == [
        [entry["arch"], entry["op"]] for entry in listed
    ]
    for entry in listed:
        described = json.loads(gfsim("describe", entry["arch"].upper(), "--json").stdout)
        assert [parameter["name"] for parameter in described["parameters"]] == entry["parameters"]
        text = gfsim("describe", entry["arch"]).stdout
        before = "each for " if entry["op"] in ("ghash", "polyval") else "start, "
        assert before + ", ".join(described["inputs"]) in text


def test_every_command_has_help_and_is_documented(gfsim, root):
    names = re.findall(r"^  (\S+)  ", gfsim("--help").stdout, re.MULTILINE)
    assert {"run", "sweep", "merge"} <= set(names)
    manual = "".join(page.read_text() for page in root.glob("docs/*.md"))
    for name in names:
        assert gfsim(name, "--help").stdout.startswith(f"Usage: gfsim {name}")
        assert f"gfsim {name}" in manual


def test_describe_lists_only_the_units_that_fit(gfsim):
    for name, families in [
        ("pb-itoh-tsujii", {"pb"}),
        ("gnb-itoh-tsujii", {"gnb", "onb2"}),
        ("ecc", {"pb", "gnb", "onb2"}),
    ]:
        parameters = json.loads(gfsim("describe", name, "--json").stdout)["parameters"]
        unit = next(parameter for parameter in parameters if parameter["name"] == "multiplier")
        assert {choice.split("-")[0] for choice in unit["choices"]} == families


@pytest.mark.parametrize(("coordinates", "varies"), [("montgomery", False), ("lopez-dahab", True)])
def test_an_exports_header_says_what_it_is(gfsim, run, tmp_path, coordinates, varies):
    design = f"ecc m=11 coordinates={coordinates}"
    gfsim("export", *design.split(), "--top", "core", "--out", tmp_path)
    header = (tmp_path / "core.v").read_text().split("module")[0]
    assert gfsim("--version").stdout.strip() in header
    assert ("depends on the operands" in header) == varies
    named = re.search("gfsim export (.*)", header)[1]
    assert run(named)["params"] == run(design)["params"]
    assert "inverter.squarers=4" in named


def test_the_manual_has_every_result_field_and_no_other(gfsim, root, run):
    fields = [field["name"] for field in json.loads(gfsim("schema", "--fields").stdout)["fields"]]
    table = (root / "docs/commands.md").read_text().split("| Field | Meaning |")[1].split("\n\n")[0]
    named = [
        name for row in table.splitlines()[2:] for name in re.findall(r"`(\w+)`", row.split("|")[1])
    ]
    assert sorted(named) == sorted([*fields, "params"])
    assert set(fields) <= set(run("pb-hybrid m=8"))


def test_field(gfsim):
    field = json.loads(gfsim("field", "m=163", "--json").stdout)
    assert (field["poly"], field["T"], field["complexity"]) == ([163, 7, 6, 3, 0], 4, 645)
    assert json.loads(gfsim("field", "m=163", "T=16", "--json").stdout)["T"] == 16
    assert json.loads(gfsim("field", "poly=0x11d", "--json").stdout)["T"] is None
    assert "x^8 + x^4 + x^3 + x + 1" in gfsim("field", "m=8").stdout


def test_the_record_of_a_published_multiplier(gfsim, run):
    record = run("gnb-dl-pipo m=409 d=13")
    core = [record[f"core_{name}"] for name in ("and_gates", "xor_gates", "flip_flops")]
    assert (record["latency_cycles"], record["interval_cycles"]) == (32, 33)
    assert core == [5317, 13247, 1227]
    assert (record["core_and_levels"], record["core_xor_levels"]) == (1, 6)
    assert (record["params"]["T"], record["technology"]) == (4, "sky130")
    assert record["multipliers"] is record["reason"] is record["energy_pj"] is None

    assert record["time_ns"] == pytest.approx(32 * record["cpd_ns"])
    assert record["area_time"] == pytest.approx(record["area_ge"] * record["time_ns"])
    assert record["throughput_mops"] == pytest.approx(1000 / (33 * record["cpd_ns"]))
    assert re.search(
        r"core +5,317 +13,247 +1,227", gfsim("run", "gnb-dl-pipo", "m=409", "d=13").stdout
    )


@pytest.mark.parametrize(
    ("poly", "a", "b", "product"),
    [
        ("8,4,3,1,0", 0x57, 0x83, "0xc1"),
        ("8,4,3,2,0", 0x80, 2, "0x1d"),
        ("64,4,3,1,0", 1 << 63, 2, "0x1b"),
        ("233,74,0", 1 << 232, 2, "0x4000000000000000001"),
    ],
)
def test_given_operands(run, poly, a, b, product):
    record = run(f"pb-digit-serial poly={poly} --in a={a:#x} --in=b={b:x}")
    assert record["outputs"] == {"result": product}
    assert record["params"]["poly"] == [int(exponent) for exponent in poly.split(",")]


def test_area_and_counts_cover_all_instances(run):
    one, three = (run(f"gnb-systolic-1d m=11 d=2 instances={n}") for n in (1, 3))
    for field in ("xor_gates", "core_flip_flops", "interface_flip_flops", "area_um2", "area_ge"):
        assert three[field] == pytest.approx(3 * one[field])
    assert three["time_ns"] == one["time_ns"]
    for field in ("area_um2", "and_gates", "flip_flops"):
        assert sum(block[field] for block in three["blocks"]) == pytest.approx(three[field])


@pytest.mark.parametrize("timing", ["lt", "at", "clocked"])
def test_timing_styles(run, timing):
    assert run(f"pb-digit-serial m=163 d=32 --timing {timing}")["latency_cycles"] == 6


def test_a_waveform_is_written(run, tmp_path):
    run("pb-digit-serial m=8 d=2 --vcd", tmp_path / "wave.vcd")
    assert " done " in (tmp_path / "wave.vcd").read_text()


def test_a_waveform_is_replaced_only_by_a_run_that_is_not_refused(gfsim, run, tmp_path):
    path = tmp_path / "wave.vcd"
    run("pb-hybrid m=8 --vcd", path)
    earlier = path.read_text()
    refused = gfsim("run", "gnb-dl-pipo", "m=11", "d=2", "--flip", "ra:0@999", "--vcd", path)
    assert "too late" in refused.stderr
    assert path.read_text() == earlier
    assert list(tmp_path.iterdir()) == [path]
    run("gnb-dl-pipo m=11 d=2 --vcd", path)
    assert "pb_hybrid" not in path.read_text()
    assert list(tmp_path.iterdir()) == [path]


def test_a_flipped_bit_is_a_mismatch(gfsim):
    finished = gfsim("run", "gnb-dl-pipo", "m=11", "d=1", "--flip", "z:3@5", "--json")
    record = json.loads(finished.stdout)
    assert (finished.returncode, record["status"]) == (1, "mismatch")
    assert record["outputs"] != record["expected"]


def test_a_technology_moves_area_and_delay_but_no_count(run, root, tmp_path):
    technology = json.loads((root / "configs/technology/unit.json").read_text())
    technology["area_um2"]["xor2"] *= 2
    technology["delay_ns"]["xor2"] *= 2
    (tmp_path / "slow xor.json").write_text(json.dumps(technology))
    base = run("gnb-dl-pipo m=163 --tech UNIT")
    slow = run("gnb-dl-pipo m=163 --tech", tmp_path / "slow xor.json")
    assert (base["technology"], slow["technology"]) == ("unit", "slow xor")
    assert slow["area_ge"] > base["area_ge"]
    assert slow["cpd_ns"] > base["cpd_ns"]
    assert (slow["xor_gates"], slow["latency_cycles"]) == (base["xor_gates"], 21)


@pytest.mark.skipif(not shutil.which("iverilog"), reason="needs Icarus Verilog")
def test_two_exported_designs_share_a_project(gfsim, tmp_path):
    for poly in ("8,4,3,1,0", "8,4,3,2,0"):
        assert (
            gfsim("export", "pb-digit-serial", f"poly={poly}", "d=3", "--out", tmp_path).returncode
            == 0
        )
    files = sorted(tmp_path.iterdir())
    benches = [file.stem for file in files if file.stem.endswith("_tb")]
    assert (len(files), len(benches)) == (4, 2)
    for bench in benches:
        subprocess.run(
            ["iverilog", "-g2012", "-s", bench, "-o", tmp_path / "sim", *files], check=True
        )
        assert "PASS" in subprocess.check_output(["vvp", tmp_path / "sim"], text=True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("swep", "did you mean 'sweep'"),
        ("run", "usage: gfsim run ARCH"),
        ("list all", "unexpected argument 'all'"),
        ("describe gnb-dl-pip", "did you mean 'gnb-dl-pipo'"),
        ("field m=163 T=2", "4, 16"),
        ("field m=163 d=2", "unknown parameter 'd'"),
        ("field poly=6,5,4,3,2,1,0", "reducible"),
        ("run gnb-dl-pipo m=8", "8 divides m"),
        ("run gnb-dl-pipo m=163 d=164", "d=164"),
        ("run gnb-dl-pipo m=163 d=4294967297", "d: '4294967297'"),
        ("run gnb-dl-pipo 163", "KEY=VALUE"),
        ("run gnb-dl-pipo m=11 m=163", "'m' is given twice"),
        ("run gnb-dl-pipo m=11 --vector 3", "did you mean '--vectors'"),
        ("run gnb-dl-pipo m=11 --vectors 0", "--vectors: '0'"),
        ("run gnb-dl-pipo m=11 --seed -1", "--seed: '-1'"),
        ("run gnb-dl-pipo m=11 --seed 1 --seed 2", "--seed is given twice"),
        ("run gnb-dl-pipo m=11 --vcd --json", "--vcd"),
        ("run gnb-dl-pipo m=11 --vcd no/such/folder.vcd", "no/such/folder.vcd"),
        ("run gnb-dl-pipo m=11 --timing fast", "lt, at, clocked"),
        ("run gnb-dl-pipo m=11 --flip z:1", "REGISTER:BIT@CYCLE"),
        ("run gnb-dl-pipo m=11 --tech sky13", "did you mean 'sky130'"),
        ("run gnb-dl-pipo m=11 --tech mine.json", "cannot read mine.json"),
        ("run pb-digit-serial m=8 --in a=0x100 --in b=1", "0x100"),
        ("export pb-digit-serial m=8", "--out DIR"),
        ("export pb-digit-serial m=8 instances=4 --out rtl", "instances is of the platform"),
        ("prove pb-digit-serial m=8 bus.width=64", "bus.width is of the platform"),
        ("export pb-digit-serial m=8 --out rtl --top ../x", "'../x'"),
        ("sweep missing.json --out out", "cannot read missing.json"),
        ("sweep nist-multipliers --out out --shard 0/2", "--shard: '0/2'"),
        ("sweep nist-multipliers --out out --jobs 0", "--jobs: '0'"),
        ("report .", "no results.db"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(gfsim, tmp_path, line, cause):
    finished = gfsim(*line.split(), cwd=tmp_path)
    assert (finished.returncode, finished.stdout) == (2, "")
    assert cause in finished.stderr
    assert finished.stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_output_that_cannot_be_written_is_a_failure(program):
    with Path("/dev/full").open("w") as full:
        finished = subprocess.run(
            [program, "list"], stdout=full, stderr=subprocess.PIPE, check=False
        )
    assert finished.returncode == 1
