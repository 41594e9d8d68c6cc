"""No command replaces an input, or a file that gfsim did not write."""

import shutil

import pytest
from sweeps import one_entry

EXPORT = ["export", "pb-digit-serial", "m=8", "--top", "mul", "--out"]


@pytest.mark.parametrize("name", ["mul.v", "mul_tb.v"])
def test_export_keeps_a_hand_written_file(gfsim, tmp_path, name):
    (tmp_path / name).write_text("// mine, checked against gfsim")
    finished = gfsim(*EXPORT, tmp_path)
    assert (finished.returncode, name in finished.stderr) == (2, True)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["// mine, checked against gfsim"]


def test_export_replaces_its_own_files_until_they_are_edited(gfsim, tmp_path):
    assert [gfsim(*EXPORT, tmp_path, f"d={d}").returncode for d in (2, 4)] == [0, 0]
    edited = (tmp_path / "mul.v").read_text() + "// my change\n"
    (tmp_path / "mul.v").write_text(edited)
    assert "edited" in gfsim(*EXPORT, tmp_path).stderr
    assert (tmp_path / "mul.v").read_text() == edited


def test_a_waveform_does_not_replace_the_technology(gfsim, root, tmp_path):
    mine = shutil.copy(root / "configs/technology/unit.json", tmp_path)
    finished = gfsim("run", "pb-digit-serial", "m=8", "--tech", mine, "--vcd", mine)
    assert (finished.returncode, "an input" in finished.stderr) == (2, True)
    assert "area_um2" in (tmp_path / "unit.json").read_text()


def test_a_waveform_may_go_to_a_pipe(gfsim):
    assert "$enddefinitions" in gfsim("run", "pb-hybrid", "m=8", "--vcd", "/dev/stdout").stdout


@pytest.mark.parametrize("name", ["results.csv", "pareto.csv", "report.html"])
def test_a_sweep_keeps_a_file_that_was_put_beside_its_store(sweeps, name):
    sweeps.run(one_entry())
    (sweeps.folder / "out" / name).write_text("mine")
    before = sweeps.files()
    assert name in sweeps.run(one_entry(d=2), status=2).stderr
    assert sweeps.files() == before


@pytest.mark.parametrize("name", ["results.csv", "pareto.csv"])
def test_a_sweep_keeps_a_table_that_was_edited(sweeps, name):
    sweeps.run(one_entry())
    path = sweeps.folder / "out" / name
    path.write_text(path.read_text() + "measured on the bench,3\n")
    before = sweeps.files()
    assert f"{name}: it was edited" in sweeps.run(one_entry(d=2), status=2).stderr
    assert sweeps.files() == before
    path.unlink()
    sweeps.run(one_entry(d=2))


@pytest.mark.parametrize("name", ["compare.csv", "compare.json"])
def test_a_comparison_keeps_a_table_that_was_edited(gfsim, tmp_path, name):
    command = ["compare", "choi", "--out", tmp_path]
    for _ in range(2):
        assert gfsim(*command, env={"GFSIM_PYTHON": None}).returncode == 0
    edited = (tmp_path / name).read_text().replace("match", "seen by me", 1)
    (tmp_path / name).write_text(edited)
    assert "was edited" in gfsim(*command).stderr
    assert (tmp_path / name).read_text() == edited


@pytest.mark.parametrize("command", [EXPORT, ["compare", "choi", "--out"]])
def test_a_file_in_the_place_of_a_folder_is_refused_before_the_work(gfsim, tmp_path, command):
    (tmp_path / "mine").write_text("mine")
    finished = gfsim(*command, tmp_path / "mine" / "out")
    assert finished.returncode == 2
    assert f"cannot write {tmp_path}/mine/out/" in finished.stderr
