"""Measures gfsim alone and against its peers, and prints Markdown tables."""

import argparse
import platform
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import commands
import designs
import energy
import races
import release
from measure import ROOT

PARTS = [
    "simulation",
    "import",
    "release",
    "point",
    "reference",
    "commands",
    "sweeps",
    "search",
    "energy",
    "accuracy",
]


def processor() -> str:
    name = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return name[1] if name else platform.machine()


def run_script(name: str) -> None:
    subprocess.run([sys.executable, ROOT / "bench" / name], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./check bench", description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; or all")
    parser.add_argument(
        "--design",
        action="append",
        metavar="'ARCH KEY=VALUE...'",
        help="race this design and not the standard set; may be repeated",
    )
    parser.add_argument(
        "--verilator",
        action="append",
        metavar="PROGRAM",
        help="a further Verilator, beside the one on the PATH; may be repeated",
    )
    parser.add_argument("--seed", type=int, default=1, help="for half of the raced designs")
    parser.add_argument(
        "--work", type=Path, metavar="DIR", help="keep the peers' builds here between runs"
    )
    arguments = parser.parse_args()
    for part in set(arguments.parts) - set(PARTS):
        parser.error(f"unknown part {part!r}; the parts are {', '.join(PARTS)}")

    verilators = ["verilator", *(arguments.verilator or [])]
    with tempfile.TemporaryDirectory() as scratch:
        work = (arguments.work or Path(scratch)).resolve()
        work.mkdir(parents=True, exist_ok=True)
        parts: dict[str, Callable[[], object]] = {
            "simulation": lambda: races.simulation(
                arguments.design or designs.raced(arguments.seed, work), work, verilators
            ),
            "import": lambda: races.large_import(work),
            "release": lambda: release.compare(work),
            "point": lambda: races.design_point(arguments.design or races.POINT_DESIGNS, work),
            "reference": races.reference,
            "commands": commands.single,
            "sweeps": commands.sweeps,
            "energy": energy.report,
            "search": lambda: run_script("search.py"),
            "accuracy": lambda: run_script("accuracy.py"),
        }
        print(f"Processor: {processor()}")
        for part in arguments.parts or PARTS:
            parts[part]()


if __name__ == "__main__":
    main()
