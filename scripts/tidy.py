"""Runs clang-tidy on all cores, skipping files whose inputs are as they were when they last passed.

Usage: tidy.py BUILD_FOLDER FILE...

A file's inputs are the tool, its settings, the compile command and every header that was read.
"""

import functools
import hashlib
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

TOOL = "clang-tidy-19"
ROOT = Path(__file__).resolve().parents[1]
PASSES = ROOT / ".cache" / "tidy"
# With -H the compiler lists each header that it reads, after a dot for each level of nesting.
HEADER_LINE = re.compile(r"^\.+ (.*)\n", re.MULTILINE)
INCLUDE_LINE = re.compile(r'^#include "(.*)"', re.MULTILINE)


@functools.cache
def digest(path: str) -> str:
    try:
        return hashlib.sha256(Path(path).read_bytes()).hexdigest()
    except FileNotFoundError:
        return "missing"


def fingerprint(invocation: str, source: Path, headers: list[str]) -> str:
    settings = [str(folder / ".clang-tidy") for folder in source.parents]
    digests = map(digest, [str(source), *settings, *headers])
    return hashlib.sha256("\n".join([invocation, *digests]).encode()).hexdigest()


def check(source: Path, build: Path, invocation: str) -> str:
    """Returns "unchanged", "passed" or "failed"."""
    record = PASSES / f"{source.relative_to(ROOT)}.json"
    try:
        last = json.loads(record.read_text())
        if last["fingerprint"] == fingerprint(invocation, source, last["headers"]):
            return "unchanged"
    except (FileNotFoundError, json.JSONDecodeError):
        pass

    command = [TOOL, "-p", str(build), "--quiet", "--extra-arg=-H", str(source)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode != 0:
        print(result.stdout + HEADER_LINE.sub("", result.stderr), flush=True)
        return "failed"
    headers = sorted({str(build / header) for header in HEADER_LINE.findall(result.stderr)})
    passed = {"headers": headers, "fingerprint": fingerprint(invocation, source, headers)}
    record.parent.mkdir(parents=True, exist_ok=True)
    record.write_text(json.dumps(passed))
    return "passed"


def main() -> int:
    build, *files = (Path(argument).resolve() for argument in sys.argv[1:])
    # Read now, so that an edit made during the run is not recorded as having passed.
    for file in files:
        digest(str(file))
    version = subprocess.check_output([TOOL, "--version"], text=True).splitlines()[0]
    database = json.loads((build / "compile_commands.json").read_text())
    commands = {Path(entry["file"]): entry["command"] for entry in database}

    def check_source(source: Path) -> str:
        return check(source, build, version + commands.get(source, ""))

    # The build compiles most files a folder at a time, and so they are checked.
    sources = {file for file in files if file.suffix == ".cpp"}
    for unit in commands.keys() - sources:
        sources -= set(map(Path, INCLUDE_LINE.findall(unit.read_text())))
        sources.add(unit)
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        verdicts = list(pool.map(check_source, sorted(sources)))
    counts = (f"{verdicts.count(kind)} {kind}" for kind in ("passed", "unchanged", "failed"))
    print("clang-tidy:", ", ".join(counts))
    return int("failed" in verdicts)


if __name__ == "__main__":
    sys.exit(main())
