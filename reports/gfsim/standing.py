"""What beats the user's own designs, and by how much."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from gfsim import fields
from gfsim.errors import BadInput
from gfsim.goals import Constraints, Names, Objectives, goals_of, read_names
from gfsim.groups import OWN, Group, costs_of, split

_LESS = {**dict.fromkeys(fields.AREA, "area"), **dict.fromkeys(fields.TIME, "time")}


class Contest(NamedTuple):
    #: The design's row in the group.
    design: int
    #: A row for each design of the front that is no worse in any objective and better in one, in
    #: the front's order: by what share of the design's own figure it is better in each.
    gains: pd.DataFrame


def contests(group: Group, designs: pd.DataFrame) -> Iterator[Contest]:
    front = group.front
    leaders = costs_of(front, group.objectives)
    for row, costs in zip(designs.index, costs_of(designs, group.objectives), strict=True):
        beats = (leaders <= costs).all(axis=1) & (leaders < costs).any(axis=1)
        with np.errstate(all="ignore"):
            gains = np.where(leaders == costs, 0, (costs - leaders) / np.abs(costs))
        yield Contest(row, pd.DataFrame(gains, front.index, list(group.objectives))[beats])


def gains_text(gains: Mapping[str, float], objectives: Mapping[str, str]) -> str:
    """Such as "23% less area, the same time"."""
    parts = []
    for name, direction in objectives.items():
        noun, side = _LESS.get(name, name), "more" if direction == "max" else "less"
        amount = f"{fields.format_share(gains[name])} " if np.isfinite(gains[name]) else ""
        parts.append(f"{amount}{side} {noun}" if gains[name] else f"the same {noun}")
    return ", ".join(parts)


def rivals(
    frame: pd.DataFrame,
    arch: Names | None = None,
    *,
    objectives: Objectives | None = None,
    group_by: Names | None = None,
    constraints: Constraints | None = None,
) -> pd.DataFrame:
    """The rows of the fronts that beat an imported design, or a design of the architectures `arch`.

    A row comes once for each design that it beats. `beats` names that design, `design` the row's
    own, and `OBJECTIVE_gain` is the share of the beaten design's figure by which it is better.
    """
    goals = goals_of(frame, objectives, group_by, constraints)
    parts = []
    for group in split(frame, goals, limit=None):
        points = group.points
        chosen = points[OWN] if arch is None else points["arch"].isin(read_names(arch, "arch"))
        for design, gains in contests(group, points[chosen]):
            names = {"beats": points["design"][design], "design": points["design"][gains.index]}
            added = pd.DataFrame(names).join(gains.add_suffix("_gain"))
            rows = frame.iloc[gains.index].drop(columns=added.columns, errors="ignore")
            parts.append(pd.concat([added.set_axis(rows.index), rows], axis="columns"))
    if not parts:
        wanted = "was imported; name an architecture" if arch is None else f"is of {arch!r}"
        raise BadInput(f"no working design of the frame {wanted}")
    return pd.concat([part for part in parts if len(part)] or parts[:1])
