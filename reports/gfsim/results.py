"""Reads what the program has written into an output folder."""

import json
import os
import re
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from gfsim.errors import BadInput

StrPath = str | os.PathLike[str]

_DTYPES = {"integer": "Int64", "real": "float64", "text": "string", "boolean": "boolean"}
# The apostrophe that keeps a spreadsheet from taking text for a formula.
_GUARD = re.compile(r"^'(?= *[=+\-@\t\r\n])")
_PROVENANCE = ("version", "shard", "technologies", "vectors", "seed")
_COMPARISON_TEXT = ("paper", "table", "id", "verdict", "note")


def has_sweep(folder: Path) -> bool:
    return (folder / "results.csv").exists() or (folder / "results.db").exists()


@contextmanager
def _database(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / "results.db"
    if not path.is_file():
        raise BadInput(f"{folder} holds no sweep: there is no results.db")
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            yield database
    except sqlite3.Error as error:
        raise BadInput(f"cannot read {path}: {error}") from None


def load(folder: StrPath) -> pd.DataFrame:
    """A sweep's results, a row for each point in config order.

    Integers, booleans and text have pandas' nullable types. The frame's `attrs` hold the sweep's
    name, objectives, constraints and group_by, each column's unit, and how it was run.
    """
    folder = Path(folder)
    with _database(folder) as database:
        meta = dict(database.execute("SELECT key, value FROM meta"))
    path = folder / "results.csv"
    if "sweep" not in meta or not path.is_file():
        raise BadInput(f"the sweep in {folder} has not finished: run it again to resume")
    sweep = json.loads(meta["sweep"])
    dtypes = {column["name"]: _DTYPES[column["type"]] for column in sweep["columns"]}
    try:
        frame = pd.read_csv(path, dtype=dtypes, keep_default_na=False, na_values=[""])
    except (ValueError, TypeError) as error:
        raise BadInput(f"cannot read {path}: {error}") from None
    if list(frame.columns) != list(dtypes) or frame["pareto"].isna().any():
        raise BadInput(f"{path} does not belong with results.db: run the sweep again")

    for name in (name for name, dtype in dtypes.items() if dtype == "string"):
        guarded = frame[name].str.startswith("'", na=False)
        frame.loc[guarded, name] = frame.loc[guarded, name].str.replace(_GUARD, "", regex=True)

    frame.attrs = {key: sweep[key] for key in ("name", "objectives", "constraints", "group_by")}
    manifest = json.loads(meta.get("manifest", "{}"))
    frame.attrs |= {key: manifest[key] for key in _PROVENANCE if key in manifest}
    frame.attrs["units"] = {column["name"]: column.get("unit") for column in sweep["columns"]}
    return frame


def front_records(folder: Path, positions: Sequence[int]) -> dict[int, dict[str, Any]]:
    """The full records, blocks included, of the front's points in these rows of results.csv."""
    with _database(folder) as database:
        rows = database.execute(
            "SELECT position, record FROM front WHERE position IN (SELECT value FROM json_each(?))",
            [json.dumps(list(positions))],
        )
        return {position: json.loads(record) for position, record in rows}


def read_comparison(folder: Path) -> list[dict[str, Any]] | None:
    path = folder / "compare.json"
    if not path.exists():
        return None
    try:
        rows = json.loads(path.read_bytes())
    except ValueError as error:
        raise BadInput(f"cannot read {path}: {error}") from None
    if not isinstance(rows, list) or not all(
        isinstance(row, dict) and {"paper", "id", "verdict"} <= row.keys() for row in rows
    ):
        raise BadInput(f"{path} was not written by gfsim compare")
    return rows


def comparison_frame(rows: list[dict[str, Any]]) -> pd.DataFrame:
    """`printed` and `ours` stay objects: a cell may be a number, a formula or a bit string."""
    frame = pd.DataFrame(rows, dtype=object)
    return frame.astype({name: "string" for name in _COMPARISON_TEXT if name in frame})
