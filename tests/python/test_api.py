import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import numpy as np
import pandas as pd
import pytest
import vl_convert
from sweeps import one_entry

import gfsim as api
from gfsim import fields

CONFIG = {
    "designs": [
        {"arch": "pb-digit-serial", "m": [8, 163], "d": [1, 4, 32]},
        {"arch": "gnb-dl-pipo", "m": np.int64(163), "d": range(2, 6), "share": [False, True]},
    ]
}


@pytest.fixture(scope="module")
def folder(program, tmp_path_factory):
    folder = tmp_path_factory.mktemp("sweep")
    api.sweep(CONFIG, folder, report=False)
    return folder


def test_run_takes_python_values():
    params = {"m": 8, "poly": [8, 4, 3, 1, 0], "d": np.int64(2)}
    record = api.run("pb-digit-serial", params, inputs={"a": 0x57, "b": "0x83"})
    assert (record["status"], record["latency_cycles"]) == ("ok", 4)
    assert record["outputs"] == {"result": "0xc1"}
    assert api.run("gnb-dl-pipo", {"m": 11, "share": True})["params"]["share"] is True


def test_an_fpga_without_delays_still_has_its_cycles():
    record = api.run("gnb-dl-pipo", {"m": 11, "d": 4}, technology="virtex2")
    assert (record["latency_cycles"], record["interval_cycles"], record["time_ns"]) == (3, 4, None)
    assert record["time_levels"] == 3 * record["lut_levels"]


def test_wide_elements_arrive_intact():
    record = api.run("pb-digit-serial", {"m": 233}, inputs={"a": 1 << 232, "b": 2})
    assert record["outputs"]["result"] == "0x4000000000000000001"


def test_a_result_does_not_depend_on_the_one_before():
    alone = api.run("gnb-dl-pipo", {"m": 163}, technology="unit", vectors=3, seed=7)
    api.run("pb-digit-serial", {"m": 233})
    assert api.run("gnb-dl-pipo", {"m": 163}, technology="unit", vectors=3, seed=7) == alone
    assert alone["technology"] == "unit"


@pytest.mark.parametrize("d", [0, -1, 2.5, 164, 4294967297])
def test_bad_input_raises_the_programs_message(gfsim, d):
    with pytest.raises(api.BadInput) as raised:
        api.run("gnb-dl-pipo", {"m": 163, "d": d})
    assert f"gfsim: {raised.value}\n" == gfsim("run", "gnb-dl-pipo", "m=163", f"d={d}").stderr


def test_a_bad_config_raises():
    with pytest.raises(api.BadInput, match="designs"):
        api.sweep({"desings": []})


def test_a_missing_program_is_named(monkeypatch, tmp_path):
    monkeypatch.setenv("GFSIM_PROGRAM", str(tmp_path / "absent"))
    with pytest.raises(api.Error, match=r"no program at .*absent"):
        api.run("gnb-dl-pipo", {"m": 163})


def test_frames_are_typed(folder):
    frame = api.load(folder)
    types = frame.dtypes.astype(str)
    assert list(types[["arch", "poly", "d", "xor_gates", "area_ge", "share", "pareto"]]) == [
        *("string", "string", "Int64", "Int64", "float64", "boolean", "boolean")
    ]
    assert frame["status"].value_counts().to_dict() == {"ok": 13, "infeasible": 1}
    assert frame.loc[0, "poly"] == "8,4,3,1,0"
    assert frame.loc[2, "xor_gates"] is pd.NA
    assert frame.loc[3, "area_ge"] == api.run("pb-digit-serial", {"m": 163, "d": 1})["area_ge"]


def test_a_field_that_the_program_adds_is_no_parameter(folder, tmp_path, monkeypatch):
    added = {"name": "wire_um", "label": "Wire", "type": "real", "unit": "µm", "maximised": True}
    schema = {**fields.schema(), "fields": [*fields.schema()["fields"], added]}
    (tmp_path / "fields.json").write_text(json.dumps(schema))
    (tmp_path / "program").write_text(f"#!/bin/sh\ncat '{tmp_path}/fields.json'\n")
    (tmp_path / "program").chmod(0o755)
    monkeypatch.setenv("GFSIM_PROGRAM", str(tmp_path / "program"))
    script = """if True:
        import gfsim, gfsim.fields, pandas
        frame = pandas.DataFrame({"d": [1, 2], "wire_um": [5.0, 7.0]})
        print(gfsim.fields.parameters(frame), gfsim.fields.title("wire_um"))
        print(gfsim.pareto(frame, "wire_um")["d"].tolist())"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == (
        "['d'] Wire (µm)\n[2]\n"
    )


def test_a_sweep_without_a_folder_gives_the_same_frame(folder):
    pd.testing.assert_frame_equal(api.sweep(CONFIG, jobs=1), api.load(folder))


def test_pareto_agrees_with_the_program():
    objectives = ["area_ge", "throughput_mops", "flip_flops"]
    frame = api.sweep({**CONFIG, "objectives": objectives, "constraints": {"d": {"min": 2}}})
    assert 1 < frame["pareto"].sum() < 13
    pd.testing.assert_frame_equal(api.pareto(frame), frame[frame["pareto"]])


def test_paths_in_a_dict_start_from_the_current_folder(root, tmp_path, monkeypatch):
    technology = json.loads((root / "configs/technology/unit.json").read_text())
    (tmp_path / "mine.json").write_text(json.dumps({**technology, "name": "=NA"}))
    monkeypatch.chdir(tmp_path)
    frame = api.sweep({"technology": "mine.json", "designs": [{"arch": "gnb-dl-pipo", "m": 11}]})
    assert list(frame["technology"]) == ["=NA"]


def test_compare_gives_the_programs_rows(gfsim):
    rows = json.loads(gfsim("compare", "fan-hasan", "--json").stdout)
    frame = api.compare("fan-hasan")
    assert list(frame["id"]) == [row["id"] for row in rows]
    assert list(frame["printed"]) == [row["printed"] for row in rows]
    assert frame["verdict"].dtype == "string"
    with pytest.raises(api.BadInput, match="nobody"):
        api.compare("nobody")


def test_load_gives_what_the_csv_has_without_reading_it(folder, tmp_path):
    shutil.copy(folder / "results.db", tmp_path)
    lines = (folder / "results.csv").read_text().splitlines(keepends=True)
    (tmp_path / "results.csv").write_text("".join(lines[:3]))
    frame = api.load(tmp_path).drop(columns="sweep_goals")
    table = pd.read_csv(folder / "results.csv", dtype=frame.dtypes.to_dict())
    pd.testing.assert_frame_equal(frame, table)


@pytest.mark.parametrize("length", [0, 50, 4096, 8192, -4096, -1])
def test_a_truncated_store_is_named_with_what_to_do(folder, tmp_path, length):
    (tmp_path / "results.db").write_bytes((folder / "results.db").read_bytes()[:length])
    with pytest.raises(api.BadInput, match=r"results\.db .*cut short.*run the sweep again"):
        api.load(tmp_path)


@pytest.mark.parametrize(
    ("statement", "message"),
    [
        ("BEGIN EXCLUSIVE", r"results\.db .*another program has locked it"),
        ("DELETE FROM meta", "has not finished"),
        ("DELETE FROM results WHERE rowid = 2", "lost its record"),
        ("UPDATE results SET record = '{'", "damaged"),
    ],
)
def test_load_names_what_is_wrong(folder, tmp_path, statement, message):
    with pytest.raises(api.BadInput, match="holds no sweep"):
        api.load(tmp_path)
    shutil.copy(folder / "results.db", tmp_path)
    with closing(sqlite3.connect(tmp_path / "results.db", isolation_level=None)) as database:
        database.execute(statement)
        with pytest.raises(api.BadInput, match=message):
            api.load(tmp_path)


def test_a_failed_report_raises_and_the_results_stay(tmp_path, monkeypatch):
    api.sweep(one_entry(d=1), tmp_path)
    monkeypatch.setenv("GFSIM_PYTHON", shutil.which("false"))
    with pytest.raises(api.Error, match="report was not written"):
        api.sweep(one_entry(d=[1, 2]), tmp_path)
    assert len(api.load(tmp_path)) == 2


def test_plots_are_valid_and_show_in_a_notebook(folder):
    frame = api.load(folder)
    record = api.run("gnb-dl-pipo", {"m": 11})
    for plot, title in [
        (api.plot_pareto(frame), "Area (GE)"),
        (api.plot_pareto(frame.query("m == 163"), y="throughput_mops"), "Throughput (Mop/s)"),
        (api.plot_digit_size(frame), "Digit size d (bits)"),
        (api.plot_area(folder), "Share of area (%)"),
        (api.plot_area({"mine": record}), "mine"),
    ]:
        assert title in vl_convert.vegalite_to_svg(plot.to_dict(validate=True))
        assert "text/html" in plot._repr_mimebundle_()


def test_importing_the_package_loads_no_heavy_library():
    script = "import sys, gfsim.program; sys.exit('pandas' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


def test_the_manuals_examples_run(root, tmp_path, monkeypatch):
    blocks = re.findall(r"```python\n(.*?)```", (root / "docs/python.md").read_text(), re.DOTALL)
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks), {})
    assert (tmp_path / "front.pdf").read_bytes().startswith(b"%PDF")


def test_integers_are_elements_and_polynomials_and_none_is_the_default():
    curve = api.run("ecc", {"poly": 0x83, "curve.b": 0x1B, "d": None})["params"]
    assert (curve["poly"], curve["curve.b"], curve["d"]) == ([7, 1, 0], "0x1b", 7)


@pytest.mark.parametrize("missing", [pd.NA, np.nan, None])
def test_a_missing_value_is_the_default(missing):
    params = {"m": 11.0, "d": missing, "poly": missing}
    record = api.run("pb-digit-serial", params, vectors=missing, technology=missing)
    assert record == api.run("pb-digit-serial", {"m": 11})
    assert list(api.sweep(one_entry(d=missing))["d"]) == [8]


@pytest.mark.parametrize(
    ("poly", "moduli"),
    [
        (0x11B, ["8,4,3,1,0"]),
        (np.array([0x11B, 0x11D]), ["8,4,3,1,0", "8,4,3,2,0"]),
        ((8, 4, 3, 1, 0), ["8,4,3,1,0"]),
        ([[8, 4, 3, 1, 0], 0x11D], ["8,4,3,1,0", "8,4,3,2,0"]),
    ],
)
def test_a_sweep_takes_a_modulus_as_run_does(poly, moduli):
    assert list(api.sweep(one_entry(m=8, poly=poly))["poly"]) == moduli


def test_a_sweep_takes_elements_as_run_does():
    frame = api.sweep({"designs": [{"arch": "ecc", "poly": 0x83, "curve.b": [0x1B, 5]}]})
    assert list(frame["curve.b"]) == ["0x1b", "0x5"]


def test_an_infinite_bound_is_no_limit():
    constraints = {"area_ge": {"max": np.inf}, "d": {"min": 2, "max": float("inf")}}
    limits = {"seconds": np.inf}
    frame = api.sweep({**one_entry(d=[1, 2]), "constraints": constraints, "limits": limits})
    assert frame.attrs["constraints"] == {"d": {"min": 2}}
    assert list(frame["pareto"]) == [False, True]


@pytest.mark.parametrize("value", [object(), 2j, np.inf, 2.5, 1e30])
def test_a_value_of_the_wrong_kind_is_bad_input(value):
    with pytest.raises(api.BadInput, match=r"\bd\b"):
        api.sweep(one_entry(d=value))
    with pytest.raises(api.BadInput, match=r"\bd\b"):
        api.run("pb-digit-serial", {"m": 8, "d": value})
    with pytest.raises(api.BadInput, match=r"\ba\b"):
        api.run("pb-digit-serial", {"m": 8}, inputs={"a": value, "b": 1})


def test_a_sweep_over_cells_and_an_fpga_has_a_front_for_each(gfsim, tmp_path):
    designs = [{"arch": "pb-hybrid", "m": 8, "d": [1, 2, 4]}]
    config = tmp_path / "config.json"
    config.write_text(json.dumps({"technology": ["sky130", "xilinx7"], "designs": designs}))
    summary = gfsim("sweep", config, "--out", tmp_path / "out", "--no-report").stdout
    assert "luts  time_levels" in summary.split("xilinx7", 1)[1]
    frame = api.load(tmp_path / "out")
    assert list(api.pareto(frame).index) == list(frame.index[frame["pareto"]])
    assert set(api.pareto(frame)["technology"]) == {"sky130", "xilinx7"}
