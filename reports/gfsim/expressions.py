"""Columns from expressions, which the program evaluates."""

import json
import math
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from gfsim import program


def evaluate(frame: pd.DataFrame, expression: str) -> list[float]:
    """NaN where something in it has no value. No stages is one stage."""
    numeric = frame.select_dtypes(["number", "bool", "boolean"])
    columns: dict[str, list[float | None]] = {"stages": [1] * len(frame)}
    for name, column in numeric.items():
        # The names alone let the program suggest the nearest to a misspelt one.
        is_used = str(name) in re.sub(r"\s", "", expression)
        values: list[float] = (
            column.to_numpy(dtype=float, na_value=np.nan).tolist() if is_used else []
        )
        missing = 1 if name == "stages" else None
        columns[str(name)] = [value if math.isfinite(value) else missing for value in values]
    table = json.dumps({"rows": len(frame), "columns": columns})
    results = program.call_for_json("evaluate", f"--expression={expression}", stdin=table)
    return [np.nan if value is None else float(value) for value in results]


def with_expressions(frame: pd.DataFrame, names: Iterable[str]) -> pd.DataFrame:
    """With a column for each name that is an expression, which becomes a metric of the frame."""
    new = [name for name in names if name not in frame and not re.fullmatch(r"[\w.]+", name)]
    if not new:
        return frame
    frame = frame.assign(**{name: evaluate(frame, name) for name in new})
    metrics = frame.attrs.get("metrics", {}) | {name: name for name in new}
    frame.attrs = frame.attrs | {"metrics": metrics}
    return frame
