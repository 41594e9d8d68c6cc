"""Running a program and measuring it, and printing what was measured."""

import os
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROGRAMS = ROOT / "build" / "bin"
GFSIM = PROGRAMS / "gfsim"
ROUNDS = 5


@dataclass(frozen=True)
class Measured:
    output: str
    wall_seconds: float
    cpu_seconds: float
    """With those of the processes that it started."""
    peak_mb: float
    """Of the largest of those processes."""


def measure(
    *command: str | Path, environment: Mapping[str, str] | None = None, folder: Path | None = None
) -> Measured:
    """Raises RuntimeError, with what the program said, if it fails."""
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        begin = time.monotonic()
        process = subprocess.Popen(
            command,
            stdout=output,
            stderr=errors,
            cwd=folder,
            env={**os.environ, **(environment or {})},
        )
        _, status, usage = os.wait4(process.pid, 0)
        wall_seconds = time.monotonic() - begin
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode != 0:
            words = " ".join(map(str, command))
            raise RuntimeError(f"{words} failed:\n{output.read()[-2000:]}{errors.read()[-2000:]}")
        cpu_seconds = usage.ru_utime + usage.ru_stime
        return Measured(output.read(), wall_seconds, cpu_seconds, usage.ru_maxrss / 1024)


def in_turns(*sides: Callable[[], float]) -> list[float]:
    """Each side's median. They take turns, so that the host's other work slows all alike."""
    rounds = [[side() for side in sides] for _ in range(ROUNDS)]
    return [statistics.median(values) for values in zip(*rounds, strict=True)]


def times(ratio: float) -> str:
    return f"{figure(ratio)}×"


def figure(value: float) -> str:
    """Three significant digits, or the whole part if that is longer."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def print_table(title: str, heading: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """As Markdown, a row as soon as it is known."""
    print(f"\n### {title}\n\n| {' | '.join(heading)} |\n|{'---|' * len(heading)}", flush=True)
    for row in rows:
        print(f"| {' | '.join(row)} |", flush=True)
