"""Charts that carry their data, for notebooks and figure files."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from gfsim import breakdown, charts, fields, front_figure, fronts
from gfsim.errors import BadInput
from gfsim.expressions import with_expressions
from gfsim.goals import Constraints, Names, Objectives, goals_of, read_names, read_objectives
from gfsim.groups import EXCLUDED, FRONT, LABEL, LEADS, OWN, SERIES, Group, records, split
from gfsim.quoted import Point, Quoted, beside
from gfsim.quoted import read as read_quoted
from gfsim.results import StrPath, load

Plot = alt.LayerChart | alt.HConcatChart | alt.VConcatChart

_TEXT_COLUMNS = ("arch", "design", "arguments", "standing", "best_at_digit", "latency_range", OWN)


def architectures(groups: Sequence[Group]) -> list[str]:
    return list(dict.fromkeys(arch for group in groups for arch in group.archs))


def _rounded(value: object) -> object:
    """An axis would magnify differences that are too small to be written on it."""
    if not isinstance(value, float):
        return value
    return float(f"{value:.6g}" if abs(value) < 1e6 else f"{value:.0f}")


def _rows(group: Group, columns: Iterable[str]) -> list[dict[str, Any]]:
    points = records(group.points, [*_TEXT_COLUMNS, *columns])
    return [{name: _rounded(value) for name, value in point.items()} for point in points]


def _name(group: Group, chart: str) -> str:
    return f"{chart}{group.points.index[0]}"


def series_keys(group: Group) -> list[str]:
    """The architecture, and whatever else makes its designs do different jobs."""
    deciding = fields.present(group.rows, fields.schema()["group_by"] + fields.schema()["split_by"])
    return ["arch", *(name for name in deciding if group.rows[name].nunique() > 1)]


class Looks:
    """What makes a series and a label, in all figures of a sweep. None is the default."""

    def __init__(
        self, groups: Sequence[Group], series: list[str] | None, label: list[str] | None
    ) -> None:
        self._series = series
        self.label = ["d"] if label is None else label
        self.all_series = list(dict.fromkeys(name for g in groups for name in self.series_of(g)))

    def series_of(self, group: Group) -> list[str]:
        keys = series_keys(group) if self._series is None else self._series
        values = records(group.points, keys) or [{}] * len(group.points)
        return [fields.name_of(point) or "others" for point in values]

    def labels_of(self, group: Group) -> list[str]:
        """An imported design has its name."""
        return [
            fields.printable(
                point["design"]
                if point[OWN]
                else ", ".join(_label(point[name]) for name in self.label if name in point)
            )
            for point in records(group.points, [OWN, "design", *self.label])
        ]


def _label(value: object) -> str:
    if isinstance(value, float):
        return fields.format_number(value, 3)
    return fields.format_parameter(value)


def _leads(group: Group, series: list[str]) -> fronts.Mask:
    """Which points are on the front of their own series, in the two axes, or on the group's."""
    directions = read_objectives([group.x, group.y])
    costs = fronts.costs(
        group.points, {n: group.objectives.get(n, directions[n]) for n in directions}
    )
    standing, names = group.points["standing"].to_numpy(), np.array(series)
    eligible = (standing != EXCLUDED) & ~np.isnan(costs).any(axis=1)
    leads: fronts.Mask = standing == FRONT
    for name in set(series):
        members = np.flatnonzero(eligible & (names == name))
        leads[members] |= fronts.undominated(costs[members]) if len(members) else False
    return leads


def pareto_chart(
    group: Group, looks: Looks, quoted: list[Point], width: int = front_figure.COLUMN_WIDTH
) -> alt.LayerChart:
    axes = (group.x, group.y)
    measures = {name: fields.title(name) for name in group.headline}
    series = looks.series_of(group)
    marks = zip(series, looks.labels_of(group), _leads(group, series).tolist(), strict=True)
    points = [
        point | dict(zip((SERIES, LABEL, LEADS), mark, strict=True))
        for point, mark in zip(_rows(group, measures), marks, strict=True)
    ]
    drawn = [dict(p) for p in (*points, *beside(group, quoted)) if set(axes) <= p.keys()]
    return front_figure.figure(
        drawn,
        axes,
        measures,
        charts.Series(looks.all_series, list(dict.fromkeys(series))),
        name=_name(group, "pareto"),
        label=looks.label,
        width=width,
    )


def digit_size_chart(group: Group, archs: list[str]) -> alt.HConcatChart:
    measures = {name: fields.title(name) for name in group.headline}
    data = alt.InlineData(values=_rows(group, ["d", *measures]))
    looks = charts.Series(archs, group.archs)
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


def titled(plot: Plot, text: str) -> Plot:
    """It keeps the subtitle that it has."""
    style = plot.title.to_dict() if isinstance(plot.title, alt.TitleParams) else {}
    result: Plot = plot.properties(title=alt.TitleParams.from_dict(style | {"text": text}))
    return result


def _stacked(named: Sequence[tuple[str, Plot]], needs: str) -> Plot:
    if not named:
        raise BadInput(f"there is nothing to plot: no design has {needs}")
    plots = [titled(plot, title) for title, plot in named]
    if len(plots) == 1:
        return styled(plots[0])
    stack = alt.VConcatChart(vconcat=plots, spacing=36)
    return styled(
        stack.resolve_scale(color="independent", shape="independent", strokeDash="independent")
    )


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
    series: Names | None = None,
    label: Names | None = None,
    quoted: Quoted | None = None,
    width: int = front_figure.COLUMN_WIDTH,
) -> Plot:
    """A plot for each group, with the front that `pareto` finds. Given x or y, it is the front of
    the two axes, in the directions that the objectives give. `series` and `label` name columns;
    `quoted` takes the place of the config's; `width` is in pixels, of which two make a point."""
    if x or y:
        objectives = _of_axes(frame, x, y, objectives)
    goals = goals_of(frame, objectives, group_by, constraints)
    frame = with_expressions(frame, goals.measures)
    series, label = (
        None if n is None else read_names(n, "series and label") for n in (series, label)
    )
    fronts.require_columns(frame, [*(series or []), *(label or [])])
    groups = split(frame, goals)
    fronts.warn_of_lacking(frame, goals)
    looks = Looks(groups, series, label)
    others = read_quoted(
        frame.attrs.get("quoted", []) if quoted is None else quoted, frame.attrs.get("metrics", {})
    )
    plots = [(group.caption, pareto_chart(group, looks, others, width)) for group in groups]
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
        tables = list(zip(titles, breakdown.of_fronts(Path(source), sweep, groups), strict=True))
    else:
        tables = [("Area by block", breakdown.shares(source.items()))]
    return _stacked(
        [(title, area_chart(shares)) for title, shares in tables if shares], "block areas"
    )
