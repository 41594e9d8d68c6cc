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
import energy
import races
from measure import ROOT

PARTS = [
    "simulation",
    "gate-level",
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
        "--work", type=Path, metavar="DIR", help="keep Verilator's builds here between runs"
    )
    arguments = parser.parse_args()
    for part in set(arguments.parts) - set(PARTS):
        parser.error(f"unknown part {part!r}; the parts are {', '.join(PARTS)}")

    designs = arguments.design or races.DESIGNS
    with tempfile.TemporaryDirectory() as scratch:
        work = (arguments.work or Path(scratch)).resolve()
        parts: dict[str, Callable[[], object]] = {
            "simulation": lambda: races.simulation(designs, work),
            "gate-level": lambda: races.gate_level(
                arguments.design or races.GATE_LEVEL_DESIGNS, work
            ),
            "point": lambda: races.design_point(designs, work),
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
