import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from imports import Bench
from playwright.sync_api import expect, sync_playwright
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


@pytest.fixture(scope="session")
def published_cells(gfsim):
    """What `gfsim compare` makes of all the shipped papers."""
    done = gfsim("compare", "--json")
    rows = json.loads(done.stdout)
    assert [row["id"] for row in rows if row["verdict"] == "unexplained"] == []
    assert done.returncode == 0
    return rows


@pytest.fixture
def sweeps(gfsim, tmp_path):
    return Sweeps(gfsim, tmp_path)


@pytest.fixture
def bench(gfsim, tmp_path):
    return Bench(gfsim, tmp_path)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium")
    assert path, "these tests need chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Opens a folder's report, and fails the test on any complaint or request from the page."""
    page = browser.new_page(viewport={"width": 1280, "height": 900}, offline=True)
    expect.set_options(timeout=30_000)
    events = []
    page.on("console", lambda message: events.append(message.text))
    page.on("pageerror", lambda error: events.append(str(error)))
    page.on("dialog", lambda dialog: events.append(dialog.message))
    page.on("request", lambda r: None if r.is_navigation_request() else events.append(r.url))

    def open_report(folder, view=""):
        page.goto((folder / "report.html").as_uri() + view)
        # The charts are drawn.
        expect(page.locator("[aria-busy=true]")).to_have_count(0)
        return page

    yield open_report
    page.close()
    assert events == []
