"""Where the area of a design goes."""

from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from gfsim.fields import format_number, printable
from gfsim.groups import Group
from gfsim.results import records_at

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


def shares(designs: Iterable[tuple[str, Mapping[str, Any]]]) -> list[Row]:
    """A row for each block of each named record. An FPGA's blocks have no area."""
    rows = []
    for design, record in designs:
        blocks = [block for block in record.get("blocks") or [] if block["area_um2"]]
        area = sum(block["area_um2"] for block in blocks)
        rows += [
            {
                "design": printable(str(design)),
                "total": f"{format_number(record['area_ge'])} GE",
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


def _spread(group: Group) -> dict[int, str]:
    """The names of the front's designs by row number; of a long front, evenly spaced ones."""
    names = group.front["design"]
    steps = np.linspace(0, len(names) - 1, min(len(names), MOST_DESIGNS))
    chosen = names.iloc[steps.round().astype(int)]
    return dict(zip(chosen.index.tolist(), chosen, strict=True))


def of_fronts(folder: Path, groups: list[Group]) -> list[list[Row]]:
    chosen = [_spread(group) for group in groups]
    records = records_at(folder, [position for names in chosen for position in names])
    return [shares((name, records[row]) for row, name in names.items()) for names in chosen]
