"""Whole commands, against the time and memory that they are allowed."""

import csv
import json
import math
import tempfile
from pathlib import Path

from measure import GFSIM, ROOT, Measured, figure, measure, print_table, verdict

NO_LIMIT = math.inf
# Command, seconds, megabytes.
COMMANDS = [
    ("run gnb-double-exp m=409 scheme=array-2d multiplier=gnb-systolic-2d d=16", 5, 500),
    ("run pb-mastrovito m=571", 0.5, NO_LIMIT),
    ("run pb-karatsuba m=571", 0.5, NO_LIMIT),
    ("run pb-karatsuba m=571 cutoff=1", 0.5, NO_LIMIT),
    ("run pb-karatsuba m=571 variant=even-odd cutoff=1", 0.5, NO_LIMIT),
    ("run pb-toeplitz m=571", 0.5, NO_LIMIT),
    ("run pb-toeplitz m=571 cutoff=1", 0.5, NO_LIMIT),
    ("run pb-toeplitz m=571 split=3 cutoff=1", 0.5, NO_LIMIT),
    ("run ecc curve=B-233 coordinates=lopez-dahab --vectors 1", 0.25, 200),
    ("run pairing m=283 --vectors 1", 0.25, 200),
    ("prove gnb-systolic-2d m=409 d=16", 10, NO_LIMIT),
    ("prove gnb-dl-pipo m=571 d=32", 20, NO_LIMIT),
    ("compare", 60, NO_LIMIT),
]


def commands() -> None:
    def row(command: str, seconds: float, megabytes: float) -> list[str]:
        run = measure(GFSIM, *command.split())
        budget = f"{seconds} s" + (f", {megabytes} MB" if megabytes != NO_LIMIT else "")
        met = run.wall_seconds < seconds and run.peak_mb < megabytes
        return [f"`{command}`", figure(run.wall_seconds), figure(run.peak_mb), verdict(budget, met)]

    print_table("Commands", ["gfsim ...", "s", "MB", "Budget"], (row(*one) for one in COMMANDS))


def sweep(config: Path) -> tuple[int, Measured]:
    """The number of points that were simulated, and the run."""
    with tempfile.TemporaryDirectory() as folder:
        run = measure(GFSIM, "sweep", config, "--out", folder, "--jobs", "2", "--no-report")
        with (Path(folder) / "results.csv").open(newline="") as results:
            return sum(row["status"] == "ok" for row in csv.DictReader(results)), run


def sweep_of_small_designs(points: int) -> tuple[int, Measured]:
    entry = {
        "arch": "pb-digit-serial",
        "m": {"from": 10, "to": 29},
        "d": {"from": 1, "to": 10},
        "bus.latency": {"from": 1, "to": points // 200},
    }
    with tempfile.NamedTemporaryFile("w", suffix=".json") as config:
        json.dump({"designs": [entry]}, config)
        config.flush()
        return sweep(Path(config.name))


def sweeps() -> None:
    nist = sweep(ROOT / "configs" / "sweeps" / "nist-multipliers.json")
    small, large = sweep_of_small_designs(10_000), sweep_of_small_designs(100_000)

    def rate(measured: tuple[int, Measured]) -> float:
        return measured[0] / measured[1].wall_seconds

    def row(name: str, measured: tuple[int, Measured], target: str) -> list[str]:
        points, run = measured
        return [name, f"{points:,}", figure(rate(measured)), figure(run.peak_mb), target]

    scales = large[1].peak_mb < 300 and rate(large) > 0.8 * rate(small)
    rows = [
        row("NIST multipliers", nist, verdict("200 points/s", rate(nist) >= 200)),
        row("Small designs", small, ""),
        row("Small designs", large, verdict("300 MB, and the rate above within 20%", scales)),
    ]
    print_table("Sweeps, two jobs", ["Sweep", "Points", "Points/s", "MB", "Target"], rows)
