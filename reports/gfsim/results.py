"""Reads what the program has written into an output folder."""

import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import pandas as pd

from gfsim import fields
from gfsim.errors import BadInput
from gfsim.goals import goals_of, remember

StrPath = str | os.PathLike[str]

_DTYPES = {"integer": "Int64", "real": "float64", "text": "string", "boolean": "boolean"}
_SETTINGS = ("name", "metrics", "objectives", "constraints", "group_by", "split_by")
_PROVENANCE = ("version", "shard", "technologies", "vectors", "seed", "errors", "quoted")
_COMPARISON_TEXT = ("paper", "table", "id", "verdict", "note", "printed_text", "row", "column")
_ROWS_AT_ONCE = 5_000


def has_sweep(folder: Path) -> bool:
    return (folder / "results.db").exists()


def _unreadable(path: Path, error: Exception) -> BadInput:
    # The low byte is SQLite's primary result code.
    match getattr(error, "sqlite_errorcode", 0) & 0xFF:
        case sqlite3.SQLITE_BUSY:
            advice = "another program has locked it; end that program's transaction, and try again"
        case sqlite3.SQLITE_CANTOPEN | sqlite3.SQLITE_READONLY:
            advice = "check its permissions and its folder's"
        case _:
            advice = (
                "it is damaged, cut short or not gfsim's; "
                "copy it again, or move it away and run the sweep again"
            )
    return BadInput(f"cannot read {path} ({error}): {advice}")


@contextmanager
def _database(folder: Path) -> Iterator[sqlite3.Connection]:
    path = folder / "results.db"
    if not path.is_file():
        raise BadInput(f"{folder} holds no sweep: there is no results.db")
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True)) as database:
            # One transaction sees one sweep, even if another finishes meanwhile.
            database.execute("BEGIN")
            # SQLite would take the missing end of the last page for zeros.
            if path.stat().st_size % database.execute("PRAGMA page_size").fetchone()[0]:
                raise sqlite3.DatabaseError("its last page is incomplete")
            yield database
    except (sqlite3.Error, json.JSONDecodeError) as error:
        raise _unreadable(path, error) from None


def frame_of(records: Iterable[dict[str, Any]], dtypes: Mapping[str, str]) -> pd.DataFrame:
    points = [record["params"] | record for record in records]
    columns = {}
    for name, dtype in dtypes.items():
        values = [point.get(name) for point in points]
        if dtype == "string":
            values = [
                value if value is None else fields.format_parameter(value) for value in values
            ]
        columns[name] = pd.Series(values, dtype=dtype)
    return pd.DataFrame(columns)


def _frame(rows: list[tuple[str | None, int]], types: Mapping[str, str]) -> pd.DataFrame:
    records = []
    for text, on_front in rows:
        if text is None:
            raise sqlite3.DatabaseError("a point has lost its record")
        records.append(json.loads(text) | {"pareto": bool(on_front)})
    return frame_of(records, {name: _DTYPES[kind] for name, kind in types.items()})


def load(folder: StrPath) -> pd.DataFrame:
    """A sweep's results, from its store: a row for each point in config order.

    Integers, booleans and text have pandas' nullable types. The frame's `attrs` hold the sweep's
    name, objectives, constraints and group_by, each column's unit, and how it was run.
    """
    with _database(Path(folder)) as database:
        meta = {
            key: json.loads(text) for key, text in database.execute("SELECT key, value FROM meta")
        }
        if "sweep" not in meta:
            raise BadInput(f"the sweep in {folder} has not finished: run it again to resume")
        sweep, manifest = meta["sweep"], meta["manifest"]
        types = {column["name"]: column["type"] for column in sweep["columns"]}
        # A goal may name a parameter that none of the designs has.
        for name in [*sweep["objectives"], *sweep["constraints"]]:
            types.setdefault(name, "integer")
        types[fields.GOALS] = "text"
        points = database.execute(
            "SELECT json_remove(record, '$.blocks', '$.critical_path'), pareto"
            " FROM points LEFT JOIN results USING (key) ORDER BY position"
        )
        parts = [_frame(rows, types) for rows in iter(lambda: points.fetchmany(_ROWS_AT_ONCE), [])]
    frame = pd.concat(parts or [_frame([], types)], ignore_index=True)
    for name, values in meta.get("metrics", {}).items():
        frame[name] = pd.Series(values, dtype="float64")

    frame.attrs = {key: sweep[key] for key in _SETTINGS if key in sweep}
    frame.attrs |= {key: manifest[key] for key in _PROVENANCE if key in manifest}
    frame.attrs["units"] = {column["name"]: column["unit"] for column in sweep["columns"]}
    # A sweep with nothing to split by has an empty list too, but not by the user's choice.
    if not fields.present(frame, fields.schema()["split_by"]):
        frame.attrs.pop("split_by", None)
    remember(frame, goals_of(frame))
    return frame


def details_at(folder: Path, positions: Sequence[int]) -> dict[int, dict[str, Any]]:
    """What a frame leaves out of the records of these rows: `blocks` and `critical_path`."""
    with _database(folder) as database:
        rows = database.execute(
            "SELECT position, json_extract(record, '$.blocks', '$.critical_path')"
            " FROM points JOIN results USING (key)"
            " WHERE position IN (SELECT value FROM json_each(?))",
            [json.dumps(list(positions))],
        )
        return {
            position: dict(zip(("blocks", "critical_path"), json.loads(parts), strict=True))
            for position, parts in rows
        }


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
