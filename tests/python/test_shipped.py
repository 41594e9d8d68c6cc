"""Every gfsim command in the README and the worked questions, and every shipped sweep."""

import html
import json
import re
import shlex
import shutil
import subprocess
from pathlib import Path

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
    (folder / "configs").symlink_to(ROOT / "configs")
    # An example names a file in out/, which a link would look for in the real checkout.
    shutil.copytree(ROOT / "examples", folder / "examples")
    return folder


def test_commands_are_found_in_every_kind_of_block():
    text = "```sh\n./gfsim a \\\nb\n./check\n```\ngfsim is prose.\n\n    $ gfsim c\n"
    assert commands_in(text) == ["./gfsim a  b", "gfsim c"]


def output_of(command, checkout):
    finished = subprocess.run(
        ["bash", "-o", "pipefail", "-c", command],
        cwd=checkout,
        capture_output=True,
        text=True,
        check=False,
    )
    assert finished.returncode == 0, f"{command}\n{finished.stderr}"
    return finished.stdout


def test_readme_commands(checkout):
    assert readme_commands()
    for command in readme_commands():
        output_of(command, checkout)


QUESTIONS = (ROOT / "docs/questions.md").read_text().split("\n## ")[1:]


@pytest.mark.parametrize("section", QUESTIONS, ids=lambda text: text.partition("\n")[0])
def test_a_worked_question_has_the_answer_that_the_manual_gives(checkout, section):
    output = "".join(output_of(command, checkout) for command in commands_in(section))
    answer = section.rpartition("```")[2]
    claims = [code for code in answer.split("`")[1::2] if re.search("[= ]", code)]
    claims += re.findall(r"([\d,.]+) (?:GE|ns|Gbit/s|clocks)", answer)
    assert claims
    for claim in claims:
        assert claim in output
    for share in re.findall(r"\d+% less \w+", answer):
        assert share in (checkout / "out/mine/report.html").read_text()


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
    command = html.unescape(re.search(r'title="gfsim (.*?)">', page)[1])
    again = gfsim(*shlex.split(command), "--json")
    assert again.returncode == 0, again.stderr
    record = json.loads(again.stdout)
    counts = ["latency_cycles", "xor_gates", "flip_flops"]
    assert (frame[counts] == [record[name] for name in counts]).all(axis="columns").any()
