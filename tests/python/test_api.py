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


def test_every_measure_has_a_title_and_the_programs_direction(folder):
    with closing(sqlite3.connect(folder / "results.db")) as database:
        (sweep,) = database.execute("SELECT value FROM meta WHERE key = 'sweep'").fetchone()
    columns = json.loads(sweep)["columns"]
    names = [column["name"] for column in columns]
    results = columns[names.index("status") :]
    numbers = {column["name"] for column in results if column["type"] in ("integer", "real")}
    assert numbers - {"multipliers", "vectors_checked"} == set(fields.MEASURES)
    assert {column["name"] for column in results if column["maximised"]} == fields.MAXIMISED
    assert set(fields.parameters(api.load(folder))) & set(names[-len(results) :]) == {"multipliers"}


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


def test_load_names_what_is_wrong(folder, tmp_path):
    with pytest.raises(api.BadInput, match="holds no sweep"):
        api.load(tmp_path)
    (tmp_path / "results.db").write_text("not a database, but long enough to look like one")
    with pytest.raises(api.BadInput, match=r"cannot read .*results\.db"):
        api.load(tmp_path)
    shutil.copy(folder / "results.db", tmp_path)
    with pytest.raises(api.BadInput, match="has not finished"):
        api.load(tmp_path)
    for text in ("x,y\n1,2\n", (folder / "results.csv").read_text() + "Total\n"):
        (tmp_path / "results.csv").write_text(text)
        with pytest.raises(api.BadInput, match="does not belong"):
            api.load(tmp_path)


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


def test_a_sweep_over_cells_and_an_fpga_has_a_front_for_each(gfsim, tmp_path):
    designs = [{"arch": "pb-hybrid", "m": 8, "d": [1, 2, 4]}]
    config = tmp_path / "config.json"
    config.write_text(json.dumps({"technology": ["sky130", "xilinx7"], "designs": designs}))
    summary = gfsim("sweep", config, "--out", tmp_path / "out", "--no-report").stdout
    assert "luts  time_levels" in summary.split("xilinx7", 1)[1]
    frame = api.load(tmp_path / "out")
    assert list(api.pareto(frame).index) == list(frame.index[frame["pareto"]])
    assert set(api.pareto(frame)["technology"]) == {"sky130", "xilinx7"}
