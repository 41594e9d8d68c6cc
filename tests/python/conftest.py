import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from imports import Bench
from sweeps import Sweeps

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build" / "bin" / "gfsim"


@pytest.fixture(scope="session", autouse=True)
def _this_checkout():
    """Makes every process that a test starts use this checkout's program and package."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GFSIM_PROGRAM", str(PROGRAM))
        patch.setenv("GFSIM_PYTHON", sys.executable)
        patch.setenv("PYTHONPATH", str(ROOT / "reports"), prepend=os.pathsep)
        yield


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def program():
    """The program's path, for tests that must start it in the background."""
    if not PROGRAM.exists():
        pytest.fail(f"{PROGRAM} is not built: run ./check")
    return PROGRAM


@pytest.fixture(scope="session")
def gfsim(program):
    """Runs the program to its end. `env` adds to the environment; None in it removes a name."""

    def run(*arguments, cwd=None, env=None, input="", timeout=900):
        environment = {**os.environ, **(env or {})}
        return subprocess.run(
            [program, *map(str, arguments)],
            cwd=cwd,
            env={name: str(value) for name, value in environment.items() if value is not None},
            input=input,
            capture_output=True,
            text=True,
            timeout=timeout,
            check=False,
        )

    return run


@pytest.fixture
def run(gfsim):
    """The record of `gfsim run LINE MORE...`."""

    def record(line, *more):
        finished = gfsim("run", *line.split(), *more, "--json")
        assert finished.returncode == 0, finished.stderr
        return json.loads(finished.stdout)

    return record


@pytest.fixture
def sweeps(gfsim, tmp_path):
    return Sweeps(gfsim, tmp_path)


@pytest.fixture
def bench(gfsim, tmp_path):
    return Bench(gfsim, tmp_path)
