"""The program's commands as functions."""

import json
import os
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from gfsim import program
from gfsim.fields import format_parameter
from gfsim.results import StrPath, comparison_frame, load


def _options(**values: object) -> list[str]:
    return [f"--{name}={value}" for name, value in values.items() if value is not None]


def _call_for_json(*arguments: str) -> Any:
    finished = program.call(*arguments, "--json")
    if not finished.stdout.strip():
        raise program.failure(finished)
    return json.loads(finished.stdout)


def _setting(name: str, value: object) -> str:
    """The program reads a polynomial or a curve's coefficient as hex, so an integer goes as hex."""
    if isinstance(value, int | np.integer) and (name == "poly" or name.startswith("curve.")):
        return f"{name}={hex(value)}"
    return f"{name}={format_parameter(value)}"


def run(
    arch: str,
    params: Mapping[str, object],
    *,
    inputs: Mapping[str, int | str] | None = None,
    technology: StrPath | None = None,
    vectors: int | None = None,
    seed: int | None = None,
    energy: bool = False,
) -> dict[str, Any]:
    """Simulates one design, and returns the record that `gfsim run --json` prints.

    `inputs` holds integers or hex strings. A design that disagrees with the reference is a
    result, with the status "mismatch"; one that does not exist raises BadInput.
    """
    arguments = [_setting(name, value) for name, value in params.items() if value is not None]
    for name, value in (inputs or {}).items():
        arguments.append(f"--in={name}={value if isinstance(value, str) else hex(value)}")
    arguments += _options(tech=technology, vectors=vectors, seed=seed)
    if energy:
        arguments.append("--energy")
    record: dict[str, Any] = _call_for_json("run", arch, *arguments)
    return record


def _as_json_value(value: object) -> object:
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Iterable):
        return list(value)
    raise TypeError(f"a config cannot hold {value!r}")


def _anchored(value: object) -> object:
    """Makes the paths in a config's value absolute, and leaves names such as "sky130" alone."""
    if isinstance(value, Mapping):
        return {key: _anchored(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_anchored(item) for item in value]
    if isinstance(value, str | Path) and Path(value).is_file():
        return Path(value).absolute()
    return value


def _write_config(config: Mapping[str, object], path: Path) -> Path:
    files = {key: _anchored(config[key]) for key in ("technology", "liberty") if key in config}
    path.write_text(json.dumps({**config, **files}, default=_as_json_value), encoding="utf-8")
    return path


def sweep(
    config: StrPath | Mapping[str, object],
    out: StrPath | None = None,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    report: bool = True,
) -> pd.DataFrame:
    """Runs a sweep from a config file or a dict, and returns a row for each point.

    With `out`, the folder keeps the results and the report, and a second call resumes. Without
    it nothing stays on disk. Points that failed or mismatched are rows with that status.
    """
    with tempfile.TemporaryDirectory(prefix="gfsim-") as scratch:
        if isinstance(config, Mapping):
            config = _write_config(config, Path(scratch, "config.json"))
        folder = Path(scratch, "out") if out is None else Path(out)
        arguments = _options(out=folder, jobs=jobs, scheduler=scheduler)
        if out is None or not report:
            arguments.append("--no-report")

        before = _identity(folder / "results.csv")
        finished = program.call("sweep", *arguments, "--", str(config))
        # Status 1 is either a finished sweep with failed points, or a sweep that broke off.
        if finished.returncode != 0 and _identity(folder / "results.csv") == before:
            raise program.failure(finished)
        return load(folder)


def _identity(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None


def compare(paper: StrPath | None = None, *, all: bool = False) -> pd.DataFrame:
    """Sets published figures beside measured ones: a row for each cell of `gfsim compare`."""
    arguments = [] if paper is None else [str(paper)]
    return comparison_frame(_call_for_json("compare", *arguments, *(["--all"] if all else [])))
