"""Charts that carry their data, for notebooks and figure files."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import altair as alt
import pandas as pd

from gfsim import breakdown, charts, fields, fronts, published
from gfsim.errors import BadInput
from gfsim.goals import Constraints, Names, Objectives, goals_of, read_objectives
from gfsim.groups import Group, records, split
from gfsim.results import StrPath, load

Plot = alt.LayerChart | alt.HConcatChart | alt.VConcatChart

_TEXT_COLUMNS = (
    "arch",
    "design",
    "arguments",
    "standing",
    "picks",
    "best_at_digit",
    "latency_range",
)


def architectures(groups: Sequence[Group]) -> list[str]:
    return list(dict.fromkeys(arch for group in groups for arch in group.archs))


def _rounded(value: object) -> object:
    """An axis would magnify differences that are too small to be written on it."""
    if not isinstance(value, float):
        return value
    return float(f"{value:.6g}" if abs(value) < 1e6 else f"{value:.0f}")


def rows(group: Group, columns: Iterable[str]) -> list[dict[str, Any]]:
    points = records(group.points, [*_TEXT_COLUMNS, *columns])
    return [{name: _rounded(value) for name, value in point.items()} for point in points]


def _name(group: Group, chart: str) -> str:
    return f"{chart}{group.points.index[0]}"


def staircase(group: Group) -> Literal["step-after", "step-before"] | None:
    """The line along a front of x and y alone, with its corners on the dominated side."""
    if list(group.objectives) != [group.x, group.y]:
        return None
    return "step-before" if group.objectives[group.x] == "max" else "step-after"


def pareto_chart(group: Group, archs: list[str], *, interactive: bool = False) -> alt.LayerChart:
    axes = (group.x, group.y)
    measures = {name: fields.title(name) for name in group.headline}
    papers = [point for point in published.points_for(group) if set(axes) <= point.keys()]
    return charts.pareto(
        alt.InlineData(values=rows(group, measures) + papers),
        *axes,
        measures,
        charts.Architectures(archs, group.archs),
        name=_name(group, "pareto"),
        interactive=interactive,
        staircase=staircase(group),
        scales=["log" if group.points[name].min() > 0 else "linear" for name in axes],
    )


def digit_size_chart(group: Group, archs: list[str]) -> alt.HConcatChart:
    measures = {name: fields.title(name) for name in group.headline}
    data = alt.InlineData(values=rows(group, ["d", *measures]))
    looks = charts.Architectures(archs, group.archs)
    panels = (
        charts.digit_size(data, y, measures, looks, name=_name(group, y))
        for y in group.digit_measures
    )
    return alt.HConcatChart(hconcat=list(panels))


def area_chart(shares: list[breakdown.Row]) -> alt.LayerChart:
    return charts.area(alt.InlineData(values=shares))


def styled(plot: Plot) -> Plot:
    result: Plot = plot.configure(**charts.CONFIG)
    return result


def _stacked(titled: Sequence[tuple[str, Plot]], needs: str) -> Plot:
    if not titled:
        raise BadInput(f"there is nothing to plot: no design has {needs}")
    plots = [plot.properties(title=title) for title, plot in titled]
    if len(plots) == 1:
        return styled(plots[0])
    stack = alt.VConcatChart(vconcat=plots, spacing=36)
    return styled(stack.resolve_scale(color="independent", shape="independent"))


def _beside(axis: str, candidates: Iterable[str]) -> str:
    """The first that measures something else than the axis does."""
    alike = next((kind for kind in (fields.AREA, fields.TIME) if axis in kind), (axis,))
    return next(name for name in (*candidates, fields.TIME[0], fields.AREA[0]) if name not in alike)


def _of_axes(
    frame: pd.DataFrame, x: str | None, y: str | None, objectives: Objectives | None
) -> dict[str, str]:
    """The axes as objectives. One that is left out is taken from the objectives."""
    if x and y:
        # It does not matter, then, whether joined sweeps agree.
        objectives = objectives or frame.attrs.get("objectives", [x, y])
    known = fronts.objectives_for(frame, goals_of(frame, objectives, ["technology"], {}))
    x = x or _beside(str(y), known)
    y = y or _beside(x, reversed(list(known)[:2]))
    if x == y:
        raise BadInput(f"x and y are both {x}")
    return {name: known.get(name, usual) for name, usual in read_objectives([x, y]).items()}


def plot_pareto(
    frame: pd.DataFrame,
    x: str | None = None,
    y: str | None = None,
    *,
    objectives: Objectives | None = None,
    group_by: Names | None = None,
    constraints: Constraints | None = None,
) -> Plot:
    """A plot for each group, with the front that `pareto` finds. Given x or y, it is the front of
    the two axes, in the directions that the objectives give."""
    if x or y:
        objectives = _of_axes(frame, x, y, objectives)
    goals = goals_of(frame, objectives, group_by, constraints)
    groups = split(frame, goals)
    fronts.warn_of_lacking(frame, goals)
    archs = architectures(groups)
    alone = len(groups) == 1
    plots = [(group.caption, pareto_chart(group, archs, interactive=alone)) for group in groups]
    return _stacked(plots, "results")


def plot_digit_size(frame: pd.DataFrame, *, group_by: Names | None = None) -> Plot:
    """Latency, area and critical path against the digit size, for each group."""
    goals = goals_of(frame, [fields.AREA[0], fields.TIME[0]], group_by, constraints={})
    groups = [group for group in split(frame, goals) if group.digit_measures]
    archs = architectures(groups)
    plots = [(group.caption, digit_size_chart(group, archs)) for group in groups]
    return _stacked(plots, "a digit size that varies")


def plot_area(source: StrPath | Mapping[str, Mapping[str, Any]]) -> Plot:
    """Area by block: of the fronts in a sweep's folder, or of `run` records by name."""
    if isinstance(source, str | os.PathLike):
        sweep = load(source)
        groups = split(sweep, goals_of(sweep))
        titles = (group.title for group in groups)
        tables = list(zip(titles, breakdown.of_fronts(Path(source), groups), strict=True))
    else:
        tables = [("Area by block", breakdown.shares(source.items()))]
    return _stacked(
        [(title, area_chart(shares)) for title, shares in tables if shares], "block areas"
    )
