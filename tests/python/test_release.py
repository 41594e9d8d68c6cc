"""What users stored with a release opens whole."""

import csv
import json
import shutil

import pytest


@pytest.fixture
def stored(root, tmp_path):
    return shutil.copytree(root / "tests/data/release-0.1.0", tmp_path / "stored")


def rows_of(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def test_a_store_gives_every_cell_again(gfsim, stored, tmp_path):
    finished = gfsim("merge", stored, "--out", tmp_path / "merged", "--no-report")
    assert finished.returncode == 0, finished.stderr
    assert "coordinates=lopez-dahab" in finished.stdout
    before, after = (rows_of(folder / "results.csv") for folder in (stored, tmp_path / "merged"))
    assert len(before) == 14
    assert [{name: row[name] for name in before[0]} for row in after] == before


def test_a_sweep_over_an_old_store_reuses_no_point(gfsim, stored):
    finished = gfsim("sweep", stored / "sweep.json", "--out", stored, "--no-report")
    assert finished.returncode == 0, finished.stderr
    assert "0 already stored, 14 to evaluate" in finished.stderr
    assert float(rows_of(stored / "results.csv")[1]["io_delay_ns"]) > 0


def test_a_technology_file_gives_the_same_figures(gfsim, stored):
    old = rows_of(stored / "results.csv")[3]
    arguments = ["gnb-dl-pipo", "m=11", "d=2", "--tech", stored / "technology.json"]
    record = json.loads(gfsim("run", *arguments, "--json").stdout)
    assert [record[name] for name in ("area_um2", "cpd_ns")] == [
        float(old[name]) for name in ("area_um2", "cpd_ns")
    ]
    with_energy = gfsim("run", *arguments, "--energy")
    assert with_energy.returncode == 2
    assert "make it again with 'gfsim calibrate --liberty" in with_energy.stderr


def test_a_published_table_keeps_its_cells(gfsim, stored):
    finished = gfsim("compare", stored / "published-table.json", "--json")
    assert finished.returncode == 0, finished.stderr
    assert len(json.loads(finished.stdout)) == 7


def test_an_old_export_is_replaced(gfsim, stored):
    assert gfsim("export", "pb-hybrid", "m=5", "--top", "mul", "--out", stored).returncode == 0
    assert "pb-hybrid m=5" in (stored / "mul.v").read_text()
