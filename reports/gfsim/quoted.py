"""Figures from papers and data sheets that can stand in the same plot as a group's."""

import functools
import json
import math
import numbers
from collections.abc import Iterable, Mapping
from typing import Any

import pandas as pd

from gfsim import fields
from gfsim.errors import BadInput
from gfsim.expressions import evaluate
from gfsim.groups import LABEL, QUOTED, Group, records
from gfsim.program import CONFIGS

Point = dict[str, Any]
#: Entries as under `quoted` in a config, or a row for each point.
Quoted = Iterable[Mapping[str, Any]] | pd.DataFrame

_TEXTS = ("name", "source", "technology", "op", "curve")


def _point(given: Mapping[str, Any]) -> Point:
    point = {name: value for name, value in given.items() if pd.notna(value) is not False}
    if "name" not in point:
        raise BadInput(f"a quoted point needs a name, but got {point!r}")
    for name, value in point.items():
        if name in _TEXTS:
            point[name] = fields.printable(str(value))
        elif isinstance(value, numbers.Real) and math.isfinite(value):
            point[name] = float(value)
        else:
            raise BadInput(f"the {name} of {point['name']} must be a number, not {value!r}")
    label = ", ".join(point[name] for name in ("name", "technology") if name in point)
    return point | {"standing": QUOTED, LABEL: label}


def read(quoted: Quoted, metrics: Mapping[str, str]) -> list[Point]:
    """A point has each metric that it gives, or that follows from its figures."""
    if isinstance(quoted, pd.DataFrame):
        quoted = records(quoted, quoted.columns)
    points = [
        _point({**entry, **own, "points": None})
        for entry in ([quoted] if isinstance(quoted, Mapping) else quoted)
        for own in entry.get("points", [{}])
    ]
    for name, expression in metrics.items() if points else ():
        try:
            values = evaluate(pd.DataFrame(points), expression)
        except BadInput:
            continue  # It names a figure that no point gives.
        for point, value in zip(points, values, strict=True):
            if pd.notna(value):
                point.setdefault(name, value)
    return points


@functools.cache
def shipped() -> list[Point]:
    overlay = json.loads((CONFIGS / "published" / "plots" / "overlay.json").read_bytes())
    return [point | {LABEL: point["technology"]} for point in read(overlay["quoted"], {})]


def belongs(point: Point, group: Group) -> bool:
    """Whether the group has designs of the operation, field and curve that the point names."""
    rows = group.rows
    return all(
        name in rows and rows[name].isin([point[name]]).any()
        for name in ("op", "m", "curve")
        if name in point
    )


def beside(group: Group, own: list[Point]) -> list[Point]:
    return [point for point in (*own, *shipped()) if belongs(point, group)]
