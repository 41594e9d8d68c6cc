"""Where the area of a design goes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gfsim import precision
from gfsim.fields import format_number, printable
from gfsim.groups import Group, records
from gfsim.results import details_at

MOST_DESIGNS = 20
MOST_COLOURS = 11
OTHER = "other"

Row = dict[str, Any]


def _part(block: Mapping[str, Any]) -> str:
    """What it is coloured by. Control and multiplexers look alike, whichever block they serve."""
    name = printable(block["name"])
    if block.get("role") == "support":
        return name.rpartition(".")[2]
    return name.removesuffix(".datapath")


def shares(
    designs: Iterable[tuple[str, Mapping[str, Any]]], digits: int | None = None
) -> list[Row]:
    """A row for each block of each named record. An FPGA's blocks have no area."""
    rows = []
    for design, record in designs:
        blocks = [block for block in record.get("blocks") or [] if block["area_um2"]]
        area = sum(block["area_um2"] for block in blocks)
        rows += [
            {
                "design": printable(str(design)),
                "total": f"{format_number(record['area_ge'], digits)} GE",
                "block": printable(block["name"]),
                "part": _part(block),
                "role": block.get("role"),
                "instances": block.get("instances"),
                "share": block["area_um2"] / area,
            }
            for block in blocks
        ]

    weights = Counter[str]()
    for row in rows:
        weights[row["part"]] += row["share"]
    ranks = {part: rank for rank, (part, _) in enumerate(weights.most_common(MOST_COLOURS))}
    for row in rows:
        row["rank"] = ranks.get(row["part"], MOST_COLOURS)
        if row["part"] not in ranks:
            row["part"] = OTHER
    return rows


def spread(rows: pd.DataFrame, most: int) -> pd.DataFrame:
    """Of too many rows, the first, the last and evenly spaced ones between."""
    return rows.iloc[np.linspace(0, len(rows) - 1, min(len(rows), most)).round().astype(int)]


def of_fronts(folder: Path, sweep: pd.DataFrame, groups: list[Group]) -> list[list[Row]]:
    chosen = [spread(group.front, MOST_DESIGNS) for group in groups]
    details = details_at(folder, [row for designs in chosen for row in designs.index.tolist()])

    def of_group(group: Group, designs: pd.DataFrame) -> list[Row]:
        points = zip(designs.index, records(designs, ["design", "area_ge"]), strict=True)
        digits = precision.digits(sweep, group.technologies).get("area_ge")
        return shares(((point["design"], point | details[row]) for row, point in points), digits)

    return list(map(of_group, groups, chosen))
