"""The program's commands as functions."""

import json
import math
import os
import tempfile
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gfsim import files, program
from gfsim.errors import BadInput, Error
from gfsim.fields import GOALS, format_parameter
from gfsim.goals import Constraints, Names, Objectives, read_constraints, read_objectives
from gfsim.results import StrPath, comparison_frame, frame_of, load


def _plain(value: Any, name: str = "") -> Any:
    """A value in JSON's own types, as the program reads it for the key `name`."""
    if isinstance(value, np.generic | np.ndarray):
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(item, str(key)) for key, item in value.items()}
    if isinstance(value, Iterable) and not isinstance(value, str | bytes):
        items = [_plain(item) for item in value]
        # The bits of a modulus make an odd number, and its exponents include 0.
        is_exponents = name == "poly" and any(type(item) is int and item % 2 == 0 for item in items)
        return items if is_exponents else [_plain(item, name) for item in items]
    if pd.isna(value):
        return None
    if not isinstance(value, str | int | float):
        raise BadInput(f"{name or 'a value'} cannot be {value!r}")
    # A larger float has lost bits.
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    if type(value) is int and (name == "poly" or name.startswith("curve.")):
        return hex(value)
    return str(value) if isinstance(value, float) and math.isinf(value) else value


def _words(values: Mapping[str, object], prefix: str = "") -> list[str]:
    """NAME=VALUE for each value that is not missing."""
    given = {name: value for name, value in _plain(dict(values)).items() if value is not None}
    return [f"{prefix}{name}={format_parameter(value)}" for name, value in given.items()]


def _operand(name: str, value: object) -> str | None:
    plain = value.hex() if isinstance(value, bytes) else _plain(value, name)
    if not isinstance(plain, int | str | None):
        raise BadInput(f"the input {name} must be an integer or a hex string, not {value!r}")
    return hex(plain) if isinstance(plain, int) else plain


def run(
    arch: StrPath,
    params: Mapping[str, object],
    *,
    inputs: Mapping[str, int | str | bytes] | None = None,
    technology: StrPath | None = None,
    vectors: int | None = None,
    seed: int | None = None,
    energy: bool = False,
) -> dict[str, Any]:
    """Simulates one design, and returns the record that `gfsim run --json` prints.

    `inputs` holds integers, bytes or hex strings. A design that disagrees with the reference is a
    result, with the status "mismatch"; one that does not exist raises BadInput.
    """
    operands = {name: _operand(name, value) for name, value in (inputs or {}).items()}
    arguments = _words(params) + _words(operands, "--in=")
    arguments += _words({"tech": technology, "vectors": vectors, "seed": seed}, "--")
    if energy:
        arguments.append("--energy")
    return dict(program.call_for_json("run", os.fspath(arch), *arguments, "--json"))


def import_design(
    sources: StrPath | Sequence[StrPath],
    out: StrPath,
    keys: Mapping[str, object] | None = None,
    *,
    top: str | None = None,
    include_dirs: Iterable[StrPath] = (),
    defines: Mapping[str, object] | None = None,
) -> dict[str, Any]:
    """Writes the design file `out`, and returns what `gfsim import --json` prints.

    A design that gives a wrong result is imported with a warning, so that it can be looked into.
    """
    arguments = _words({"out": out, "top": top}, "--") + _words(defines or {}, "--define=")
    arguments += [f"--include={os.fspath(folder)}" for folder in include_dirs]
    operands = _paths(sources) + _words(keys or {})
    imported = dict(program.call_for_json("import", *arguments, "--json", "--", *operands))
    if imported["fault"]:
        warnings.warn(imported["fault"], stacklevel=2)
    return imported


def _paths(paths: StrPath | Sequence[StrPath]) -> list[str]:
    if isinstance(paths, str | os.PathLike):
        return [os.fspath(paths)]
    return [os.fspath(path) for path in paths]


def _anchored(value: object, is_path: Callable[[Path], bool]) -> object:
    """Makes the paths in a config's value absolute, and leaves names such as "sky130" alone."""
    if isinstance(value, dict):
        return {key: _anchored(item, is_path) for key, item in value.items()}
    if isinstance(value, list):
        return [_anchored(item, is_path) for item in value]
    if isinstance(value, str) and is_path(Path(value)):
        return str(Path(value).absolute())
    return value


def _is_design_file(path: Path) -> bool:
    return path.suffix.lower() == ".json" or len(path.parts) > 1


def _config_text(config: Mapping[str, object]) -> str:
    plain = _plain(config)
    for key in plain.keys() & {"technology", "liberty"}:
        plain[key] = _anchored(plain[key], Path.is_file)
    for key in plain.keys() & {"designs", "search"}:
        plain[key] = _anchored(plain[key], _is_design_file)
    if plain.get("constraints") is not None:
        plain["constraints"] = read_constraints(config["constraints"])
    if isinstance(limits := plain.get("limits"), dict):
        plain["limits"] = {key: limit for key, limit in limits.items() if limit != "inf"}
    return json.dumps(plain)


def _identity(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_ino, path.stat().st_mtime_ns) if path.exists() else None


def _pass_on_warnings(errors: str) -> None:
    for line in errors.splitlines():
        if line.startswith("gfsim: "):
            warnings.warn(line.removeprefix("gfsim: "), stacklevel=3)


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
            text, config = _config_text(config), Path(scratch, "config.json")
            files.write(config, text)
        folder = Path(scratch, "out") if out is None else Path(out)
        arguments = _words({"out": folder, "jobs": jobs, "scheduler": scheduler}, "--")
        with_report = report and out is not None
        if not with_report:
            arguments.append("--no-report")

        # Status 1 may be of a failed point, a failed report, or a sweep that broke off.
        table, page = folder / "results.csv", folder / "report.html"
        old_table, old_page = _identity(table), _identity(page)
        finished = program.call("sweep", *arguments, "--", str(config))
        if _identity(table) == old_table:
            raise program.failure(finished)
        if with_report and _identity(page) == old_page:
            raise Error(
                f"the sweep has finished, and gfsim.load({str(folder)!r}) gives its results, "
                f"but its report was not written:\n{finished.stderr.strip()}"
            )
        _pass_on_warnings(finished.stderr)
        return load(folder)


class Found(NamedTuple):
    """The frames of a search. All but `points` also have the columns `basis` and `command`."""

    #: The front's first row, or none.
    best: pd.DataFrame
    #: In the order of the first objective.
    front: pd.DataFrame
    #: The row that misses the conditions by least, if none meets them.
    nearest: pd.DataFrame
    #: Every point that was evaluated, as `sweep` gives them.
    points: pd.DataFrame
    notes: list[str]


def _listed(names: Names | None) -> list[str]:
    return [names] if isinstance(names, str) else list(names or [])


def find(
    keys: Mapping[str, object] | None = None,
    /,
    *,
    minimize: Names | None = None,
    maximize: Names | None = None,
    where: Names | None = None,
    objectives: Objectives | None = None,
    constraints: Constraints | None = None,
    technology: StrPath | None = None,
    points: int | None = None,
    seed: int | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    liberty: StrPath | Sequence[StrPath] | None = None,
    out: StrPath | None = None,
    report: bool = True,
    **more_keys: object,
) -> Found:
    """Searches as `gfsim find` does: `find(op="mul", m=233, minimize="area_ge", where=...)`.

    Goals may also be given as for `pareto`, with `objectives` and `constraints`.
    """
    directions = {} if objectives is None else read_objectives(objectives)
    arguments = [f"--{direction}imize={name}" for name, direction in directions.items()]
    for option, texts in (("minimize", minimize), ("maximize", maximize), ("where", where)):
        arguments += [f"--{option}={text}" for text in _listed(texts)]
    for name, condition in read_constraints(constraints or {}).items():
        if isinstance(condition, dict):
            signs = {"min": ">=", "max": "<="}
            arguments += [f"--where={name}{signs[side]}{x}" for side, x in condition.items()]
        else:
            arguments.append(f"--where={name}={condition}")
    options = {"tech": technology, "points": points, "seed": seed, "jobs": jobs}
    arguments += _words(options | {"scheduler": scheduler}, "--")
    arguments += [f"--liberty={file}" for file in _paths(liberty or ())]
    if out is None or not report:
        arguments.append("--no-report")

    with tempfile.TemporaryDirectory(prefix="gfsim-") as scratch:
        folder = Path(scratch if out is None else out)
        question = _words({**(keys or {}), **more_keys})
        finished = program.call("find", *arguments, f"--out={folder}", "--json", "--", *question)
        if not finished.stdout:
            raise program.failure(finished)
        _pass_on_warnings(finished.stderr)
        evaluated = load(folder)

    answer = json.loads(finished.stdout)
    dtypes = {str(name): str(dtype) for name, dtype in evaluated.dtypes.items()}
    del dtypes["pareto"], dtypes[GOALS]
    dtypes |= {"basis": "string", "command": "string"}
    front = frame_of(answer["front"], dtypes)
    nearest = frame_of([answer["nearest"]] if answer["nearest"] else [], dtypes)
    front.attrs, nearest.attrs = evaluated.attrs, evaluated.attrs
    return Found(front.head(1), front, nearest, evaluated, answer["notes"])


def compare(paper: StrPath | None = None, *, all: bool = False) -> pd.DataFrame:
    """Sets published figures beside measured ones: a row for each cell of `gfsim compare`."""
    arguments = [] if paper is None else [str(paper)]
    arguments += ["--all"] if all else []
    return comparison_frame(program.call_for_json("compare", *arguments, "--json"))
