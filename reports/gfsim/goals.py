"""What decides a front, and how a frame remembers it."""

import json
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import pandas as pd

from gfsim import fields
from gfsim.errors import BadInput

Names = str | Sequence[str]
#: Names, or a direction for each: "min" or "max".
Objectives = Names | Mapping[str, str]
#: Bounds by column; and for constant_time True, False or "any".
Constraints = Mapping[str, Mapping[str, float | None] | bool | str]
Conditions = dict[str, dict[str, float] | bool | str]

TIMING = "constant_time"

_NO_LIMIT = {"min": -math.inf, "max": math.inf}


@dataclass(frozen=True)
class Goals:
    objectives: dict[str, str]
    constraints: Conditions
    #: None sets apart the designs that compute different functions.
    group_by: list[str] | None

    @property
    def bounds(self) -> dict[str, dict[str, float]]:
        return {name: item for name, item in self.constraints.items() if isinstance(item, dict)}

    @property
    def measures(self) -> list[str]:
        return [*self.objectives, *self.bounds]

    @property
    def fpga_objectives(self) -> dict[str, str]:
        """The default objectives, in any order, stand for an FPGA's own in its groups."""
        cells, fpga = _default_objectives("cells"), _default_objectives("fpga")
        stand_apart = self.group_by is None or "technology" in self.group_by
        if self.objectives != cells or not stand_apart:
            return self.objectives
        counterparts = dict(zip(cells, fpga, strict=True))
        return read_objectives([counterparts[name] for name in self.objectives])


def read_names(names: Any, purpose: str) -> list[str]:
    listed = list(names) if isinstance(names, Iterable) and not isinstance(names, str) else [names]
    if not all(isinstance(name, str) for name in listed):
        raise BadInput(f"{purpose} must name columns, but got {names!r}")
    return list(dict.fromkeys(listed))


def _usual_direction(name: str) -> str:
    return "max" if fields.field(name).maximised else "min"


def read_objectives(objectives: Objectives) -> dict[str, str]:
    directions = {
        name: objectives[name] if isinstance(objectives, Mapping) else _usual_direction(name)
        for name in read_names(objectives, "objectives")
    }
    if not directions:
        raise BadInput("a front needs at least one objective")
    for name, direction in directions.items():
        if direction not in ("min", "max"):
            raise BadInput(f"the direction of {name} must be 'min' or 'max', not {direction!r}")
    return directions


def _default_objectives(kind: str) -> dict[str, str]:
    return read_objectives(fields.schema()["objectives"][kind])


def _read_bounds(name: str, bounds: Any) -> dict[str, float]:
    if not isinstance(bounds, Mapping) or not bounds.keys() <= _NO_LIMIT.keys():
        raise BadInput(f"a constraint has 'min' and 'max', but that on {name} is {bounds!r}")
    limits: dict[str, float] = {}
    for side, bound in bounds.items():
        try:
            limit = math.nan if bound is None or bound is pd.NA else float(bound)
        except (TypeError, ValueError):
            raise BadInput(f"the {side} of {name} must be a number, not {bound!r}") from None
        if not math.isnan(limit) and limit != _NO_LIMIT[side]:
            limits[side] = limit
    least, most = (_NO_LIMIT | limits).values()
    if least > most or not all(map(math.isfinite, limits.values())):
        raise BadInput(f"no {name} can be within {bounds!r}")
    return limits


def _read_timing(verdict: object) -> bool | str:
    word = fields.format_parameter(verdict).strip().lower()
    if word not in ("true", "false", "1", "0", "any"):
        raise BadInput(f"{TIMING} can be True, False or 'any', not {verdict!r}")
    return word if word == "any" else word in ("true", "1")


def read_constraints(constraints: object) -> Conditions:
    """Without the bounds that are missing or infinite, and so limit nothing."""
    if not isinstance(constraints, Mapping):
        example = {"area_ge": {"max": 500}}
        raise BadInput(f"constraints must have the form {example}, not {constraints!r}")
    conditions: Conditions = {
        name: _read_timing(item) if name == TIMING else _read_bounds(name, item)
        for name, item in constraints.items()
    }
    return {name: item for name, item in conditions.items() if item != {}}


def _inherited(frame: pd.DataFrame, goal: str, default: Any, meaning: Callable[[Any], Any]) -> Any:
    """The goal that the frame's sweeps share, though they may write it differently."""
    if goal in frame.attrs:
        return frame.attrs[goal]
    texts = frame[fields.GOALS].dropna().unique().tolist() if fields.GOALS in frame else []
    first, *others = [json.loads(text)[goal] for text in texts] or [default]
    for other in others:
        if meaning(other) != meaning(first):
            raise BadInput(
                f"these rows are from sweeps that differ in their {goal}, {first} and {other}: "
                f"choose with the argument {goal}"
            )
    return first if all(other == first for other in others) else meaning(first)


def _objectives_of(frame: pd.DataFrame) -> dict[str, str]:
    cells, fpga = _default_objectives("cells"), _default_objectives("fpga")
    return read_objectives(
        _inherited(frame, "objectives", cells, lambda o: cells if o == fpga else o)
    )


def _group_by_of(frame: pd.DataFrame) -> list[str] | None:
    names = _inherited(frame, "group_by", None, lambda names: names and sorted(names))
    if names is None:
        return None
    names, usual = fields.present(frame, names), fields.present(frame, fields.schema()["group_by"])
    # An empty split_by says that the user chose these names, even if they are the usual ones.
    chosen = "group_by" not in frame.attrs or frame.attrs.get("split_by") == []
    return names if chosen or names != usual else None


def goals_of(
    frame: pd.DataFrame,
    objectives: Objectives | None = None,
    group_by: Names | None = None,
    constraints: Constraints | None = None,
) -> Goals:
    """Those that are given, and for the rest those of the sweeps that the rows came from."""
    if constraints is None:
        constraints = _inherited(frame, "constraints", {}, dict)
    return Goals(
        _objectives_of(frame) if objectives is None else read_objectives(objectives),
        read_constraints(constraints),
        _group_by_of(frame) if group_by is None else read_names(group_by, "group_by"),
    )


def remember(frame: pd.DataFrame, goals: Goals) -> None:
    """Puts the goals in `attrs`. pandas drops those when it joins frames that differ, so a sweep's
    frame has them in a column too."""
    if fields.GOALS in frame:
        frame[fields.GOALS] = pd.array([json.dumps(asdict(goals))] * len(frame), dtype="string")
    names, usual = list(goals.objectives), goals.group_by is None
    frame.attrs.update(
        objectives=names if goals.objectives == read_objectives(names) else goals.objectives,
        constraints=goals.constraints,
        group_by=fields.present(frame, fields.schema()["group_by"]) if usual else goals.group_by,
        split_by=list(fields.schema()["split_by"]) if usual else [],
    )
