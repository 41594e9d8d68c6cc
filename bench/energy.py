"""What --energy adds to the time of one point."""

import json

from measure import GFSIM, figure, measure, print_table

DESIGNS = [
    "pb-digit-serial m=163 d=1",
    "pb-digit-serial m=571 d=48",
    "gnb-dl-pipo m=409 d=32",
    "gnb-systolic-2d m=409 d=8",
    "gnb-systolic-2d m=571 d=1 overlap=true",
    "pb-mastrovito m=571",
    "pb-karatsuba m=571",
    "pb-karatsuba m=233 stages=4",
    "pb-karatsuba poly=128,127,126,121,0",
    "pb-almost-inverse m=571",
    "gnb-exp m=409 d=4",
    "ecc curve=K-163",
    "ecc curve=B-571 d=1",
    "pairing m=283 d=8",
]
RUNS = 3


def row(design: str) -> list[str]:
    command = [str(GFSIM), "run", *design.split(), "--json"]
    plain = min(measure(*command).cpu_seconds for _ in range(RUNS))
    runs = [measure(*command, "--energy") for _ in range(RUNS)]
    seconds = min(run.cpu_seconds for run in runs)
    record = json.loads(runs[0].output)
    error = record["energy_error_pj"] / record["energy_pj"]
    return [f"`{design}`", *map(figure, (plain, seconds, seconds / plain)), f"{error:.2%}"]


def report() -> None:
    heading = ["Design", "CPU seconds", "with --energy", "ratio", "standard error"]
    print_table("The cost of energy", heading, map(row, DESIGNS))


if __name__ == "__main__":
    report()
