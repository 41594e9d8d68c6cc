"""The package, installed in an environment of its own and used outside the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest


def run(*command, cwd=None):
    own = ("GFSIM_", "PYTHONPATH")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(own)}
    finished = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, check=False
    )
    assert finished.returncode == 0, finished.stdout + finished.stderr
    return finished.stdout


def install(root, folder, *options):
    """A new environment that has the package."""
    run(sys.executable, "-m", "venv", "--without-pip", folder)
    # The dependencies are borrowed. Python does not follow the .pth files of a borrowed folder.
    (packages,) = folder.glob("lib/*/site-packages")
    (packages / "dependencies.pth").write_text(sysconfig.get_path("purelib"))
    # The build folder is kept, so that only the first run compiles everything.
    build = f"--config-settings=build-dir={root / 'build-wheel'}"
    offline = ("--no-deps", "--no-index", "--no-build-isolation")
    run(folder / "bin/python", "-m", "pip", "install", *offline, build, *options, root)
    return folder


@pytest.fixture(scope="module")
def venv(root, tmp_path_factory):
    return install(root, tmp_path_factory.mktemp("package"))


@pytest.fixture(scope="module")
def configs(venv):
    script = "import gfsim.program; print(gfsim.program.CONFIGS)"
    return Path(run(venv / "bin/python", "-c", script, cwd=venv).strip())


def test_every_config_is_included(root, venv, configs):
    def files(folder):
        return sorted(path.relative_to(folder) for path in folder.rglob("*"))

    assert configs.is_relative_to(venv)
    assert files(configs) == files(root / "configs")


def test_the_command_runs_a_sweep_with_its_report(venv, configs, tmp_path):
    # Only the installed configs have this name, so the checkout's cannot stand in for them.
    (configs / "technology/mine.json").write_bytes((configs / "technology/unit.json").read_bytes())
    config = {"technology": "mine", "designs": [{"arch": "gnb-dl-pipo", "m": 163, "d": [4, 8]}]}
    (tmp_path / "config.json").write_text(json.dumps(config))
    try:
        run(venv / "bin/gfsim", "sweep", "config.json", "--out", "out", cwd=tmp_path)
    finally:
        (configs / "technology/mine.json").unlink()
    assert "gnb-dl-pipo d=8" in (tmp_path / "out/report.html").read_text()


def test_the_command_finds_and_imports(root, venv, tmp_path):
    found = run(
        venv / "bin/gfsim", "find", "op=mul", "m=8", "--points", "12", "--json", cwd=tmp_path
    )
    assert json.loads(found)["best"]["status"] == "ok"
    source = root / "tests/data/rtl/parallel.v"
    run(venv / "bin/gfsim", "import", source, "--out", "mine.json", cwd=tmp_path)
    assert "is right for all" in run(venv / "bin/gfsim", "prove", "mine.json", cwd=tmp_path)


def test_the_api_finds_the_installed_program(venv, tmp_path):
    script = "import gfsim; print(gfsim.run('gnb-dl-pipo', {'m': 409, 'd': 13})['latency_cycles'])"
    assert run(venv / "bin/python", "-c", script, cwd=tmp_path) == "32\n"


def test_an_editable_install_has_its_own_program(root, tmp_path):
    venv = install(root, tmp_path / "venv", "--editable")
    assert "gnb-dl-pipo" in run(venv / "bin/gfsim", "list", cwd=tmp_path)
    script = "import gfsim.program as p; print(p.__file__, p.locate(), p.CONFIGS, sep='\\n')"
    source, *built = run(venv / "bin/python", "-c", script, cwd=tmp_path).splitlines()
    assert Path(source).is_relative_to(root / "reports")
    assert all(Path(path).is_relative_to(venv) for path in built)
