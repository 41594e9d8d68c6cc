"""Holds gfsim's estimates against Yosys and OpenSTA, and prints Markdown tables."""

import argparse
import json
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from math import prod
from pathlib import Path
from statistics import correlation, mean
from typing import Any

from measure import GFSIM, ROOT, figure, measure, print_table

Record = dict[str, Any]

DEBIAN_LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
MAIN_DESIGNS = ROOT / "bench" / "accuracy-designs.txt"


def cell_count(design: str) -> int:
    record = json.loads(measure(GFSIM, "run", *design.split(), "--json").output)
    kinds = ["and_gates", "xor_gates", "mux_gates", "other_gates", "flip_flops"]
    return int(sum(record[kind] for kind in kinds))


def read_designs(path: Path, for_fpga: bool, most_cells: int | None) -> list[str]:
    lines = path.read_text().splitlines()
    designs = [
        line.removesuffix(" *")
        for line in lines
        if line and not line.startswith("#") and (line.endswith("*") or not for_fpga)
    ]
    fitted = json.loads((ROOT / "configs" / "calibration.json").read_text())["fitted"]
    if seen := set(designs) & set(fitted):
        raise SystemExit(f"these designs are in the fit: {sorted(seen)}")
    architectures = {item["arch"] for item in json.loads(measure(GFSIM, "list", "--json").output)}
    missing = architectures - {design.split()[0] for design in designs}
    if missing and path == MAIN_DESIGNS:
        raise SystemExit(f"{path.name} lacks {sorted(missing)}")
    return [design for design in designs if not most_cells or cell_count(design) <= most_cells]


def error(record: Record, field: str) -> float:
    return float(record[field] / record[f"synth_{field}"] - 1)


def ranks(values: Sequence[float]) -> list[float]:
    """Equal values share the mean of their places."""
    ordered = sorted(values)
    return [ordered.index(value) + (ordered.count(value) - 1) / 2 for value in values]


def summary(records: Sequence[Record], fields: Sequence[str]) -> Iterator[list[str]]:
    for field in fields:
        errors = [abs(error(record, field)) for record in records]
        yield [f"`{field}`", f"mean {mean(errors):.1%}, worst {max(errors):.1%}"]
    size, period = fields[:2]
    ranked = {"area × time": [size, period, "latency_cycles"]}
    ranked |= {f"`{field}`": [field] for field in fields[2:]}
    for name, factors in ranked.items():
        estimated = ranks([prod(r[field] for field in factors) for r in records])
        results = [f"synth_{field}" if field in fields else field for field in factors]
        synthesized = ranks([prod(r[field] for field in results) for r in records])
        yield [name, f"rank correlation {correlation(estimated, synthesized):.4f}"]


def report(
    title: str, arguments: argparse.Namespace, options: Sequence[str | Path], for_fpga: bool
) -> None:
    designs = read_designs(arguments.designs, for_fpga, arguments.most_cells)
    fields = ["luts", "lut_levels"] if for_fpga else ["area_um2", "cpd_ns", "energy_pj"]
    records: list[Record] = []

    def synthesize(design: str) -> Record:
        return dict(json.loads(measure(GFSIM, "synth", *design.split(), *options, "--json").output))

    def cells(record: Record, field: str) -> list[str]:
        values = (record[field], record[f"synth_{field}"])
        texts = [f"{value:,}" if for_fpga else figure(value) for value in values]
        return [*texts, f"{error(record, field):+.1%}"]

    def rows() -> Iterator[list[str]]:
        with ThreadPoolExecutor(arguments.jobs) as pool:
            for design, record in zip(designs, pool.map(synthesize, designs), strict=True):
                records.append(record)
                yield [f"`{design}`", *(cell for field in fields for cell in cells(record, field))]

    heading = [name for field in fields for name in (f"`{field}`", "synthesis", "error")]
    print_table(f"Accuracy: {title}", ["Design", *heading], rows())
    print_table(
        f"Summary: {records[0]['technology']}, {len(records)} designs",
        ["Figure", "Measured"],
        summary(records, fields),
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, epilog="By default: osu018 from Debian, virtex2 and xilinx7."
    )
    parser.add_argument(
        "--liberty", type=Path, action="append", metavar="FILE", help="each file of a cell library"
    )
    parser.add_argument(
        "--tech",
        metavar="NAME|FILE",
        help="the library's technology, if it is not a shipped one; or alone, an FPGA",
    )
    parser.add_argument(
        "--designs", type=Path, default=MAIN_DESIGNS, metavar="FILE", help="another list"
    )
    parser.add_argument(
        "--most-cells", type=int, metavar="N", help="leave out designs of more gates and flip-flops"
    )
    parser.add_argument("--jobs", type=int, default=2, metavar="N", help="tools at a time")
    arguments = parser.parse_args()

    technology = ["--tech", arguments.tech] if arguments.tech else []
    if arguments.liberty or not technology:
        files = arguments.liberty or [DEBIAN_LIBERTY]
        options = [word for file in files for word in ("--liberty", file)]
        report(files[0].name, arguments, [*options, *technology, "--energy"], False)
    if not arguments.liberty:
        for fpga in [arguments.tech] if technology else ["virtex2", "xilinx7"]:
            report(fpga, arguments, ["--tech", fpga], True)


if __name__ == "__main__":
    main()
