"""Pareto fronts of result frames."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import numpy.typing as npt
import pandas as pd

from gfsim.errors import BadInput
from gfsim.fields import MAXIMISED

Constraints = Mapping[str, Mapping[str, float]]
Mask = npt.NDArray[np.bool_]

_DEFAULT_OBJECTIVES = ("area_ge", "time_ns")
_FPGA_OBJECTIVES = ("luts", "time_levels")
_DEFAULT_GROUP_BY = ("op", "m", "curve", "technology")


def _require_columns(frame: pd.DataFrame, names: Iterable[str]) -> None:
    for name in names:
        if name not in frame:
            raise BadInput(f"there is no column {name!r}; there are: {', '.join(frame.columns)}")


def numbers(frame: pd.DataFrame, names: Sequence[str]) -> npt.NDArray[np.float64]:
    """The columns as a matrix, with NaN where a field does not apply."""
    _require_columns(frame, names)
    for name in names:
        if not pd.api.types.is_numeric_dtype(frame[name]):
            raise BadInput(f"the column {name!r} does not hold numbers")
    return frame[list(names)].to_numpy(dtype=float, na_value=np.nan, copy=True)


def objectives_of(frame: pd.DataFrame) -> list[str]:
    return list(frame.attrs.get("objectives", _DEFAULT_OBJECTIVES))


def group_by_of(frame: pd.DataFrame) -> list[str]:
    return [name for name in frame.attrs.get("group_by", _DEFAULT_GROUP_BY) if name in frame]


def group_numbers(frame: pd.DataFrame, keys: Sequence[str]) -> npt.NDArray[np.intp]:
    """Each row's group, numbered in order of appearance."""
    _require_columns(frame, keys)
    if not keys:
        return np.zeros(len(frame), dtype=np.intp)
    return np.asarray(frame.groupby(list(keys), dropna=False, sort=False).ngroup(), dtype=np.intp)


def is_ok(frame: pd.DataFrame) -> Mask:
    if "status" not in frame:
        return np.ones(len(frame), dtype=bool)
    return frame["status"].isin(["ok"]).to_numpy(copy=True)


def is_eligible(frame: pd.DataFrame, constraints: Constraints | None = None) -> Mask:
    """Which rows are `ok` and meet the constraints, by default those of their sweep."""
    if constraints is None:
        constraints = frame.attrs.get("constraints") or {}
    eligible = is_ok(frame)
    for name, bounds in constraints.items():
        if not set(bounds) <= {"min", "max"}:
            raise BadInput(f"a constraint has 'min' and 'max', but that on {name} has {bounds}")
        values = numbers(frame, [name])[:, 0]
        eligible &= (values >= bounds.get("min", -np.inf)) & (values <= bounds.get("max", np.inf))
    return eligible


def _undominated(costs: npt.NDArray[np.float64]) -> Mask:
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


def is_on_front(
    frame: pd.DataFrame,
    objectives: Sequence[str],
    group_by: Sequence[str],
    constraints: Constraints | None = None,
) -> Mask:
    if not objectives:
        raise BadInput("a front needs at least one objective")
    costs = numbers(frame, objectives) * [-1 if name in MAXIMISED else 1 for name in objectives]
    # As in a sweep, the default objectives mean an FPGA's own in its groups.
    has_fpga_fields = set(_FPGA_OBJECTIVES) <= set(frame)
    if (
        list(objectives) == list(_DEFAULT_OBJECTIVES)
        and "technology" in group_by
        and has_fpga_fields
    ):
        on_fpga = frame["luts"].notna().to_numpy()
        if on_fpga.any():
            costs[on_fpga] = numbers(frame, _FPGA_OBJECTIVES)[on_fpga]
    candidates = np.flatnonzero(is_eligible(frame, constraints) & ~np.isnan(costs).any(axis=1))
    groups = group_numbers(frame, group_by)[candidates]
    on_front = np.zeros(len(frame), dtype=bool)
    for _, rows in pd.Series(candidates).groupby(groups):
        on_front[rows] = _undominated(costs[rows])
    return on_front


def as_names(names: str | Sequence[str]) -> list[str]:
    return [names] if isinstance(names, str) else list(names)


def pareto(
    frame: pd.DataFrame,
    objectives: str | Sequence[str] | None = None,
    *,
    group_by: str | Sequence[str] | None = None,
    constraints: Constraints | None = None,
) -> pd.DataFrame:
    """The rows that are on their group's front, in their own order.

    Objectives are minimised, apart from throughput and frequency, and equal points are all kept.
    Whatever is left out is taken from the sweep that made the frame; `group_by=[]` gives one
    front over all rows.
    """
    objectives = objectives_of(frame) if objectives is None else as_names(objectives)
    group_by = group_by_of(frame) if group_by is None else as_names(group_by)
    front = frame[is_on_front(frame, objectives, group_by, constraints)].copy()
    if "pareto" in front:
        front["pareto"] = pd.Series(True, index=front.index, dtype="boolean")
    front.attrs.update(objectives=objectives, group_by=group_by)
    if constraints is not None:
        front.attrs["constraints"] = constraints
    return front
