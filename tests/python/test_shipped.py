"""Every gfsim command in the README, and every shipped sweep."""

import html
import json
import os
import re
import shlex
import subprocess
from contextlib import ExitStack
from pathlib import Path

import loopback_cluster
import pytest

import gfsim as api

ROOT = Path(__file__).resolve().parents[2]
SWEEPS = sorted(path.relative_to(ROOT) for path in ROOT.glob("configs/sweeps/*.json"))


def commands_in(markdown):
    blocks = re.findall(r"^ *```.*?\n(.*?)^ *```", markdown, re.DOTALL | re.MULTILINE)
    indented = re.findall(r"^ {4}.*\n", re.sub(r"(?s)```.*?```", "", markdown), re.MULTILINE)
    code = "".join(blocks + indented).replace("\\\n", " ")
    return re.findall(r"^ *(?:\$ )?((?:\./)?gfsim .*)$", code, re.MULTILINE)


def readme_commands():
    return commands_in((ROOT / "README.md").read_text())


@pytest.fixture(scope="module")
def checkout(program, tmp_path_factory):
    """Looks like the checkout, so that what the commands write stays out of the real one."""
    folder = tmp_path_factory.mktemp("checkout")
    (folder / "gfsim").symlink_to(program)
    for name in ("configs", "examples", "tests"):
        (folder / name).symlink_to(ROOT / name)
    return folder


def test_commands_are_found_in_every_kind_of_block():
    text = "```sh\n./gfsim a \\\nb\n./check\n```\ngfsim is prose.\n\n    $ gfsim c\n"
    assert commands_in(text) == ["./gfsim a  b", "gfsim c"]


def test_readme_commands(program, checkout, tmp_path):
    assert readme_commands()
    for command in readme_commands():
        with ExitStack() as stack:
            if "--scheduler" in command:
                cluster = stack.enter_context(loopback_cluster.running(tmp_path))
                cluster.add_workers(1)
                command = re.sub(r"--scheduler[ =]\S+", f"--scheduler {cluster.address}", command)
            finished = subprocess.run(
                ["bash", "-o", "pipefail", "-c", command],
                cwd=checkout,
                env={**os.environ, "PATH": f"{program.parent}:{os.environ['PATH']}"},
                capture_output=True,
                text=True,
                check=False,
            )
        assert finished.returncode == 0, f"{command}\n{finished.stderr}"


@pytest.mark.parametrize("config", SWEEPS, ids=lambda path: path.stem)
def test_shipped_sweep(gfsim, checkout, config):
    # A sweep that the README has run resumes in its folder, with nothing left to compute.
    in_readme = re.search(rf"{config} --out (\S+)", "\n".join(readme_commands()))
    out = checkout / (in_readme[1] if in_readme else config.stem)
    if not in_readme and '"search"' in (text := (ROOT / config).read_text()):
        # A few points of each search show that the config is right.
        shortened = json.loads(text)
        entries = shortened["search"]
        for entry in entries if isinstance(entries, list) else [entries]:
            entry["points"] = 2
        config = checkout / config.name
        config.write_text(json.dumps(shortened))
    finished = gfsim("sweep", config, "--out", out, cwd=checkout)
    assert finished.returncode == 0, finished.stderr

    frame = api.load(out)
    assert set(frame["status"]) <= {"ok", "infeasible"}
    assert frame["pareto"].any()
    assert list(api.pareto(frame).index) == list(frame.index[frame["pareto"]])

    page = (out / "report.html").read_text()
    command = html.unescape(re.search(r'<code class="command">gfsim (.*)</code>', page)[1])
    again = gfsim(*shlex.split(command), "--json")
    assert again.returncode == 0, again.stderr
    record = json.loads(again.stdout)
    counts = ["latency_cycles", "xor_gates", "flip_flops"]
    assert (frame[counts] == [record[name] for name in counts]).all(axis="columns").any()
