"""The time and memory of whole commands."""

import csv
import json
import tempfile
from pathlib import Path

from measure import GFSIM, ROOT, Measured, figure, measure, print_table

COMMANDS = [
    "run gnb-double-exp m=409 scheme=array-2d multiplier=gnb-systolic-2d d=16",
    "run pb-mastrovito m=571",
    "run pb-karatsuba m=571",
    "run pb-karatsuba m=571 cutoff=1",
    "run pb-karatsuba m=571 variant=even-odd cutoff=1",
    "run pb-toeplitz m=571",
    "run pb-toeplitz m=571 cutoff=1",
    "run pb-toeplitz m=571 split=3 cutoff=1",
    "run ecc curve=B-233 coordinates=lopez-dahab --vectors 1",
    "run pairing m=283 --vectors 1",
    "prove gnb-systolic-2d m=409 d=16",
    "prove gnb-dl-pipo m=571 d=32",
    "compare",
]


def single() -> None:
    def row(command: str) -> list[str]:
        run = measure(GFSIM, *command.split())
        return [f"`{command}`", figure(run.wall_seconds), figure(run.peak_mb)]

    print_table("Commands", ["gfsim ...", "s", "MB"], map(row, COMMANDS))


def sweep(config: Path) -> tuple[int, Measured]:
    """The number of points that were simulated, and the run."""
    with tempfile.TemporaryDirectory() as folder:
        run = measure(GFSIM, "sweep", config, "--out", folder, "--jobs", "2", "--no-report")
        with (Path(folder) / "results.csv").open(newline="") as results:
            return sum(row["status"] == "ok" for row in csv.DictReader(results)), run


def sweep_of_buses(points: int) -> tuple[int, Measured]:
    """Of 200 small circuits, each costed once and simulated on many buses."""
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
    def row(name: str, points: int, run: Measured) -> list[str]:
        return [name, f"{points:,}", figure(points / run.wall_seconds), figure(run.peak_mb)]

    rows = [
        row("NIST multipliers", *sweep(ROOT / "configs" / "sweeps" / "nist-multipliers.json")),
        *(
            row("Small circuits, many buses", *sweep_of_buses(points))
            for points in (10_000, 100_000)
        ),
    ]
    print_table("Sweeps, two jobs", ["Sweep", "Points", "Points/s", "MB"], rows)
