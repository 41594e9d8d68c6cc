"""An imported design goes wherever a built-in one does."""

import json
import shutil

import jsonschema
import loopback_cluster
import pytest

import gfsim as api

LIBERTY = "/usr/share/qflow/tech/osu018/osu018_stdcells.lib"


def swept(bench, config, *options, status=0):
    bench.write("sweep.json", config)
    finished = bench.run("sweep sweep.json --out out --no-report", *options, status=status)
    return finished.stderr, api.load(bench.folder / "out")


def test_every_command_takes_one(bench):
    bench.imported("held.v")
    assert "parameter of the top module" in bench.run("describe mine.json").stdout
    assert bench.json("run mine.json --energy")["energy_pj"] > 0
    bench.run("run mine.json --vcd wave.vcd")
    assert "rtl_partial" in (bench.folder / "wave.vcd").read_text()
    bench.run("check mine.json W=2 clock_gating=true --verilog")
    bench.run("export mine.json --top again --out rtl")
    assert bench.imported("rtl/again.v", out="again.json")["poly"] == "16,5,3,1,0"
    record = bench.json("synth mine.json --liberty", LIBERTY)
    assert record["synth_area_um2"] > 0


@pytest.mark.parametrize("timing", ["lt", "clocked"])
def test_a_design_rests_after_done_for_as_long_as_it_must(bench, timing):
    bench.imported("pulsed.v")
    assert bench.json("run mine.json")["interval_cycles"] == 8
    record = bench.json(f"run mine.json instances=2 --in a=2 --in b=3 --timing {timing}")
    assert (record["status"], record["outputs"]) == ("ok", {"result": "0x6"})


def test_it_can_stand_behind_a_bus(bench):
    for source in ("held.v", "pulsed.v"):
        bench.imported(source)
        bench.run("check mine.json bus.protocol=apb --verilog")


def test_passes_apply(bench):
    bench.imported("parallel.v")
    plain, better = (bench.json(f"run mine.json optimize={flag}") for flag in ("false", "true"))
    assert better["cpd_ns"] < plain["cpd_ns"]
    assert bench.json("run mine.json stages=3")["latency_cycles"] == 3
    assert bench.json("run mine.json registers=false")["flip_flops"] == 0
    assert bench.json("prove mine.json stages=2 optimize=true")["proved"]
    bench.imported("held.v", out="held.json")
    assert "stages" in bench.refusal("run held.json stages=2")


@pytest.mark.parametrize("source", ["parallel.v", "held.v", "keyed.v", "pulsed.v"])
def test_it_can_be_a_multiplier(bench, source):
    poly = bench.imported(source)["poly"]
    bench.run(f"check pb-itoh-tsujii poly={poly} multiplier=mine.json")
    assert "is for m=" in bench.refusal("run pb-itoh-tsujii m=7 multiplier=mine.json")


def test_its_parameters_are_swept_and_searched(bench):
    design = bench.imported("held.v")
    config = {"designs": [{"arch": "mine.json", "W": [1, 2, 8, 16]}]}
    jsonschema.validate(config, json.loads(bench.run("schema").stdout))
    assert list(swept(bench, config)[1]["latency_cycles"]) == [15, 7, 1, 0]
    bench.write("mine.json", design | {"parameters": {"W": [4, 1, 2]}})
    best = bench.json("find op=mul arch=mine.json --minimize area_ge")["best"]
    assert best["params"]["W"] == 1
    assert bench.json(f"run {best['command']}")["area_ge"] == best["area_ge"]


def test_an_edit_is_never_answered_from_the_store(bench):
    bench.imported("macros.v --include include")
    owner = {"arch": "pb-itoh-tsujii", "m": 5, "multiplier": "mine.json"}
    config = {"designs": [{"arch": "mine.json"}, owner]}
    assert " 2 to evaluate" in swept(bench, config)[0]
    assert " 0 to evaluate" in swept(bench, config)[0]
    bench.edit("include/tail.vh", "`define", "// A comment counts too.\n`define")
    assert " 2 to evaluate" in swept(bench, config)[0]
    bench.edit("include/tail.vh", "5'h05", "5'h09")
    assert list(swept(bench, config, status=1)[1]["status"]) == ["mismatch"] * 2


def test_paths_lead_from_the_file_that_holds_them(bench):
    bench.imported("parallel.v", out="designs/mine.json")
    bench.write("designs/sweep.json", {"designs": [{"arch": "mine.json"}]})
    moved = shutil.move(bench.folder, bench.folder.with_name("moved-" + bench.folder.name))
    finished = bench.gfsim(
        "sweep", moved / "designs/sweep.json", "--out", moved / "out", "--no-report", cwd="/"
    )
    assert finished.returncode == 0, finished.stderr


def test_a_worker_needs_neither_the_files_nor_yosys(bench, tmp_path_factory):
    bench.imported("held.v")
    owner = {"arch": "pb-itoh-tsujii", "poly": "16,5,3,1,0", "multiplier": "mine.json"}
    config = {"designs": [{"arch": "mine.json", "W": [2, 8]}, owner]}
    local = swept(bench, config)[1]
    shutil.rmtree(bench.folder / "out")
    with loopback_cluster.running(tmp_path_factory.mktemp("cluster")) as cluster:
        cluster.add_workers(1, {"PATH": "/nowhere"})
        assert swept(bench, config, "--scheduler", cluster.address)[1].equals(local)


def multipliers(gfsim):
    listed = json.loads(gfsim("list", "--json").stdout)
    return [entry["arch"] for entry in listed if entry["op"] in ("mul", "double_mul")]


def test_every_multiplier_survives_export_and_import(bench):
    names = multipliers(bench.gfsim)
    assert len(names) > 10
    for name in names:
        original = bench.json(f"run {name} m=18")
        bench.run(f"export {name} m=18 --top {name.replace('-', '_')} --out rtl")
        bench.imported(f"rtl/{name.replace('-', '_')}.v")
        again = bench.json("run mine.json")
        for key in ("status", "op", "latency_cycles"):
            assert again[key] == original[key], (name, key)
        # An import is flat, so gates that the elements of this array have in common are merged.
        share = 0.04 if name == "gnb-systolic-2d" else 0.03
        assert again["area_ge"] == pytest.approx(original["area_ge"], rel=share), name
        assert again["cpd_ns"] == pytest.approx(original["cpd_ns"], rel=0.1), name


def test_two_revisions_of_a_module_are_told_apart(bench):
    bench.imported("parallel.v", out="old.json")
    bench.edit("parallel.v", "if (y[i]) z = z ^ row;", "z = z ^ row & {M{y[i]}};")
    bench.imported("parallel.v", out="new.json")
    swept(bench, {"designs": [{"arch": ["old.json", "new.json", "pb-mastrovito"], "m": 8}]})
    bench.run("report out")
    table = (bench.folder / "out/tables/designs.md").read_text()
    assert all(name in table for name in ("old.json", "new.json", "pb-mastrovito"))


@pytest.mark.parametrize("owner", ["ecc", "ecc-pipelined"])
def test_only_a_multiplier_of_fixed_latency_is_scheduled(bench, owner):
    bench.edit("shortcut.v", "if (a == 0) saw_zero <= 1;", "")
    bench.edit("shortcut.v", "saw_zero ? 5'b0000_1 : 5'b1111_0", "5'b1111_0")
    bench.imported("shortcut.v")
    line = f"run {owner} m=15 multiplier=mine.json"
    assert bench.json(line)["status"] == "ok"
    bench.edit("shortcut.v", "left == 1};", "left == 1 || rest == 15'h5a5a};")
    assert "cannot be scheduled" in bench.refusal(line)
