"""Pareto fronts of result frames."""

import warnings
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import numpy.typing as npt
import pandas as pd

from gfsim import fields
from gfsim.errors import BadInput
from gfsim.expressions import with_expressions
from gfsim.goals import TIMING, Constraints, Goals, Names, Objectives, goals_of, remember

Mask = npt.NDArray[np.bool_]


def require_columns(frame: pd.DataFrame, names: Iterable[str]) -> None:
    for name in names:
        if name not in frame:
            known = ", ".join(map(str, frame.columns))
            raise BadInput(f"there is no column {name!r}; there are: {known}")


def numbers(frame: pd.DataFrame, names: Sequence[str]) -> npt.NDArray[np.float64]:
    """The columns as a matrix, with NaN where a field does not apply. No stages is one stage."""
    require_columns(frame, names)
    for name in names:
        if not pd.api.types.is_numeric_dtype(frame[name]):
            raise BadInput(f"the column {name!r} does not hold numbers")
    columns = frame[list(names)].fillna({"stages": 1})
    return columns.to_numpy(dtype=float, na_value=np.nan, copy=True)


def is_ok(frame: pd.DataFrame) -> Mask:
    if "status" not in frame:
        return np.ones(len(frame), dtype=bool)
    return frame["status"].isin(["ok"]).to_numpy(copy=True)


def has_wanted_timing(frame: pd.DataFrame, goals: Goals) -> Mask:
    """Unless the goals say otherwise, a design with a secret must be constant-time. A sweep of
    gfsim 0.1.0 has no verdicts, and so no such condition."""
    wanted = goals.constraints.get(TIMING)
    if isinstance(wanted, bool):
        require_columns(frame, [TIMING])
        return frame[TIMING].isin([wanted]).to_numpy(dtype=bool)
    if wanted == "any" or TIMING not in frame or "op" not in frame:
        return np.ones(len(frame), dtype=bool)
    is_secret = frame["op"].isin(fields.schema()["secret_operations"])
    return (~is_secret | frame[TIMING].isin([True])).to_numpy(dtype=bool)


def is_eligible(frame: pd.DataFrame, goals: Goals) -> Mask:
    """Which rows are `ok` and meet the constraints."""
    eligible = is_ok(frame) & has_wanted_timing(frame, goals)
    for name, bounds in goals.bounds.items():
        values = numbers(frame, [name])[:, 0]
        eligible &= (values >= bounds.get("min", -np.inf)) & (values <= bounds.get("max", np.inf))
    return eligible


def is_on_fpga(frame: pd.DataFrame) -> Mask:
    if "luts" not in frame or "technology" not in frame:
        return np.zeros(len(frame), dtype=bool)
    return frame["luts"].notna().to_numpy()


def group_numbers(keys: pd.DataFrame) -> npt.NDArray[np.intp]:
    """A number for each row, the same for equal rows, in order of appearance."""
    if keys.empty:
        return np.zeros(len(keys), dtype=np.intp)
    groups = keys.reset_index(drop=True).groupby(
        list(keys), dropna=False, sort=False, observed=True
    )
    return np.asarray(groups.ngroup(), dtype=np.intp)


def group_keys(frame: pd.DataFrame, group_by: list[str] | None) -> pd.DataFrame:
    """Rows compete if they agree in all of these columns."""
    if group_by is not None:
        require_columns(frame, group_by)
        return frame[group_by]
    keys = frame[fields.present(frame, fields.schema()["group_by"])].copy()
    groups = group_numbers(keys)
    # A normal basis has no modulus, and so competes with the others while they have only one.
    for name in fields.present(frame, fields.schema()["split_by"]):
        values = frame[name]
        if name == "registers":  # A design that cannot do without them has them.
            values = values.astype(str).str.lower().ne("false").astype("boolean")
        values = values.where(is_ok(frame))
        keys[name] = values.where(values.groupby(groups).transform("nunique") > 1).array
    return keys


def undominated(costs: npt.NDArray[np.float64]) -> Mask:
    # In lexicographic order, a distinct row can be dominated only by an earlier one.
    distinct, inverse = np.unique(costs, axis=0, return_inverse=True)
    keep = np.ones(len(distinct), dtype=bool)
    if costs.shape[1] <= 2:
        keep[1:] = distinct[1:, -1] < np.minimum.accumulate(distinct[:-1, -1])
    else:
        for index, row in enumerate(distinct):
            if keep[index]:
                keep[index + 1 :] &= (distinct[index + 1 :] < row).any(axis=1)
    return keep[inverse.reshape(-1)]


def costs(frame: pd.DataFrame, objectives: Mapping[str, str]) -> npt.NDArray[np.float64]:
    signs = [-1 if direction == "max" else 1 for direction in objectives.values()]
    return numbers(frame, list(objectives)) * signs


def is_on_front(frame: pd.DataFrame, goals: Goals) -> Mask:
    values = costs(frame, objectives_for(frame, goals))
    if (on_fpga := is_on_fpga(frame)).any():
        values[on_fpga] = costs(frame, goals.fpga_objectives)[on_fpga]
    candidates = np.flatnonzero(is_eligible(frame, goals) & ~np.isnan(values).any(axis=1))
    groups = group_numbers(group_keys(frame, goals.group_by))[candidates]
    on_front = np.zeros(len(frame), dtype=bool)
    for _, rows in pd.Series(candidates).groupby(groups):
        on_front[rows] = undominated(values[rows])
    return on_front


def objectives_for(rows: pd.DataFrame, goals: Goals) -> dict[str, str]:
    on_fpga = is_on_fpga(rows)[is_ok(rows)]
    return goals.fpga_objectives if on_fpga.size and on_fpga.all() else goals.objectives


def lacking(frame: pd.DataFrame, goals: Goals) -> list[str]:
    """A sentence for each technology that has no figure for some goal, and for each operation
    whose designs all leak through their time."""
    if "technology" not in frame:
        return []
    sentences = []
    for technology, rows in frame[is_ok(frame)].groupby("technology", sort=False, observed=True):
        names = fields.present(rows, [*objectives_for(rows, goals), *goals.bounds])
        if absent := " or ".join(name for name in names if rows[name].isna().all()):
            sentences.append(f"No design on {technology} has {absent}, so none is on a front.")
    if TIMING not in goals.constraints and "op" in frame:
        for operation, rows in frame[is_ok(frame)].groupby("op", sort=False, observed=True):
            if not has_wanted_timing(rows, goals).any():
                sentences.append(
                    f"No design of {operation} is constant-time, so none is on a front. "
                    f"The constraint {TIMING}: any admits them."
                )
    return sentences


def warn_of_lacking(frame: pd.DataFrame, goals: Goals) -> None:
    for sentence in lacking(frame, goals):
        warnings.warn(sentence, stacklevel=3)


def pareto(
    frame: pd.DataFrame,
    objectives: Objectives | None = None,
    *,
    group_by: Names | None = None,
    constraints: Constraints | None = None,
) -> pd.DataFrame:
    """The rows that are on their group's front, in their own order.

    `objectives` gives "min" or "max" for each column or expression, or only names: then throughput
    and frequency are maximised, and the rest minimised. Equal points are all kept. Whatever is left
    out is taken from the sweeps that made the frame; `group_by=[]` gives one front over all rows.
    """
    goals = goals_of(frame, objectives, group_by, constraints)
    frame = with_expressions(frame, goals.measures)
    front = frame[is_on_front(frame, goals)].copy()
    warn_of_lacking(frame, goals)
    if "pareto" in front:
        front["pareto"] = pd.array([True] * len(front), dtype="boolean")
    remember(front, goals)
    return front
