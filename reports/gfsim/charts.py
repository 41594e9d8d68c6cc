"""The charts of the report, and what the figure files and notebooks share with them.

Each reads rows of a group's points, or of an area breakdown, from whatever data it is given.
A chart's `name` must differ from those of the charts beside it: Vega names its scales after it.
"""

import re
from collections.abc import Mapping
from typing import Any, Literal, NamedTuple

import altair as alt

from gfsim.groups import DOMINATED, EXCLUDED, FRONT, LABEL, OWN, QUOTED, SERIES

Data = alt.NamedData | alt.InlineData
#: Field names, and the titles to show for them.
Titles = Mapping[str, str]
ScaleKind = Literal["log", "linear"]


class Series(NamedTuple):
    #: A series keeps its colour and shape in every chart of a sweep.
    of_sweep: list[str]
    drawn: list[str]


INK, MUTED, _RULE = "#1c2430", "#5d6877", "#e6e9ee"
# The first seven are Okabe and Ito's, which readers with a colour vision deficiency can tell apart.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"),
    *("#7a52b3", "#8c6d31", "#8a9a1b", "#a61c3c"),
)
_SHAPES = (
    *("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-right"),
    # A saltire, an hourglass and a bow tie.
    *("M-1,-.6L-.6,-1L1,.6L.6,1ZM1,-.6L.6,-1L-1,.6L-.6,1Z", "M-1,-1H1L-1,1H1Z", "M-1,-1V1L1,-1V1Z"),
    *("triangle-left", "M-1.3,-.4H1.3V.4H-1.3Z", "M-.4,-1.3V1.3H.4V-1.3Z"),
)
_PART_COLOURS = (
    *("#4e79a7", "#f28e2b", "#76b7b2", "#e15759", "#59a14f", "#edc948", "#b07aa1", "#ff9da7"),
    *("#9c755f", "#a0cbe8", "#8cd17d", "#c9ccd1"),
)
_STAR = "M0,-1L.24,-.33L.95,-.31L.38,.12L.59,.81L0,.4L-.59,.81L-.38,.12L-.95,-.31L-.24,-.33Z"
DESIGN_TEXTS = {"arguments": "Design", "latency_range": "Latency range"}
TICK_TEXT = "format(datum.value, abs(datum.value) < 1000 ? ',~r' : '~s')"

CONFIG: dict[str, Any] = {
    "font": "Helvetica Neue, Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "title": {"color": INK, "fontSize": 14, "anchor": "start", "offset": 10, "limit": 900},
    "axis": {
        "gridColor": _RULE,
        "domainColor": "#aab2bd",
        "tickColor": "#aab2bd",
        "labelColor": MUTED,
        "labelFontSize": 11,
        "titleColor": INK,
        "titleFontSize": 12,
        "titlePadding": 8,
    },
    "legend": {"labelColor": INK, "labelFontSize": 12, "labelLimit": 0, "symbolOpacity": 1},
}


def _field(name: str) -> str:
    """Vega would read bus.width as a member of bus."""
    return re.sub(r"""[.\[\]'"\\]""", r"\\\g<0>", name)


def _tick_label(scale: str, kind: ScaleKind) -> str:
    """Labels a logarithmic axis at 1, 2 and 5, where Vega would take 1, 2 and 3."""
    if kind == "linear":
        return TICK_TEXT
    ratio = f"domain('{scale}')[1] / domain('{scale}')[0]"
    digits = f"({ratio} > 1e5 ? '1' : '125')"
    first_digit = "slice(format(datum.value, 'e'), 0, 1)"
    return f"{ratio} < 12 || indexof({digits}, {first_digit}) >= 0 ? {TICK_TEXT} : ''"


def axis(
    chart: str, channel: str, name: str, title: str, kind: ScaleKind, **style: Any
) -> dict[str, Any]:
    labels = _tick_label(f"{chart}_{channel}", kind)
    return {
        "field": _field(name),
        "type": "quantitative",
        "title": title,
        "scale": alt.Scale(type=kind, nice=False, padding=30),
        "axis": alt.Axis(labelExpr=labels, tickCount=7, labelOverlap="greedy", **style),
    }


def look(field: str, series: Series, **legend: Any) -> dict[str, Any]:
    looks = {"color": (alt.Color, COLOURS), "shape": (alt.Shape, _SHAPES)}
    usual: dict[str, Any] = {"orient": "top", "columns": 5, "symbolSize": 90, "columnPadding": 14}
    return {
        name: channel(
            field=field,
            type="nominal",
            title=None,
            scale=alt.Scale(domain=series.of_sweep, range=list(values)),
            legend=alt.Legend(values=series.drawn, **usual | legend),
        )
        for name, (channel, values) in looks.items()
    }


def tooltip(texts: Titles, measures: Titles) -> list[alt.Tooltip]:
    return [alt.Tooltip(field=name, type="nominal", title=texts[name]) for name in texts] + [
        alt.Tooltip(field=_field(name), type="quantitative", title=title, format=",.6~r")
        for name, title in measures.items()
    ]


def _rows(chart: str, layer: str, *standings: str) -> alt.Chart:
    among = alt.FieldOneOfPredicate(field="standing", oneOf=list(standings))
    return alt.Chart(name=f"{chart}_{layer}").transform_filter(among)


def own_rings(chart: str) -> alt.Chart:
    rings = alt.Chart(name=f"{chart}_own").transform_filter(f"datum['{OWN}']")
    marked: alt.Chart = rings.mark_point(size=330, color=INK, strokeWidth=2.5, opacity=1)
    return marked


def quoted_stars(chart: str, measures: Titles) -> alt.Chart:
    texts = {"name": "Quoted", "technology": "Technology", "source": "Source"}
    stars = _rows(chart, QUOTED, QUOTED).mark_point(
        shape=_STAR, size=300, filled=True, color=INK, opacity=1
    )
    marked: alt.Chart = stars.encode(tooltip=tooltip(texts, measures))
    return marked


def pareto(data: Data, series: Series) -> alt.LayerChart:
    """The page's plot of the fields x and y. It zooms, its legend singles out a series, and it
    rings the design that the parameter `selected` names."""
    name, measures = "pareto", {"x": "", "y": ""}
    marks = {**look(SERIES, series), "tooltip": tooltip(DESIGN_TEXTS, measures)}
    chosen = alt.selection_point(name="chosen", fields=[SERIES], bind="legend")
    zoom = alt.selection_interval(name="zoom", bind="scales", zoom="wheel![event.ctrlKey]")

    def points(kind: str, standings: list[str], opacity: float, **mark: Any) -> alt.Chart:
        fading = alt.when(chosen).then(alt.value(opacity)).otherwise(alt.value(0.05))
        layer: alt.Chart = _rows(name, kind, *standings).mark_point(cursor="pointer", **mark)
        return layer.encode(**marks, opacity=fading)

    designs = points("designs", [EXCLUDED, DOMINATED, FRONT], 0.55, size=54, filled=True).encode(
        fillOpacity=alt.when(standing=EXCLUDED).then(alt.value(0)).otherwise(alt.value(1))
    )
    layers = [
        # The page sets a label beside each of these, where there is room.
        alt.Chart(name=f"{name}_labelled")
        .transform_filter(f"datum['{LABEL}']")
        .mark_circle(size=200, opacity=0, aria=False),
        _rows(name, "staircase", FRONT).mark_line(color=MUTED, strokeWidth=1.2),
        designs.add_params(chosen, zoom),
        points(EXCLUDED, [EXCLUDED], 0.4, size=30, filled=False, strokeWidth=1),
        points(FRONT, [FRONT], 1, size=150, filled=True, stroke="white", strokeWidth=0.8),
        alt.Chart(name=f"{name}_picks")
        .transform_filter("datum.picks")
        .mark_point(size=380, color=INK, strokeWidth=1, opacity=1),
        own_rings(name),
        quoted_stars(name, measures),
        alt.Chart(name=f"{name}_selected")
        .transform_filter("datum.design === selected")
        .mark_point(size=620, shape="square", color=COLOURS[0], strokeWidth=2, opacity=1),
    ]
    chart: alt.LayerChart = (
        alt.LayerChart(data=data, layer=layers, name=name, height=460)
        .add_params(alt.param(name="selected", value=""))
        .encode(
            x=alt.X(**axis(name, "x", "x", "", "log")), y=alt.Y(**axis(name, "y", "y", "", "log"))
        )
    )
    return chart


def digit_size(data: Data, y: str, measures: Titles, archs: Series, *, name: str) -> alt.LayerChart:
    """A line joins an architecture's designs of least area × time at each digit size."""
    marks = look("arch", archs)
    best = alt.Chart().transform_filter("datum.best_at_digit")
    dot = {**marks, "tooltip": tooltip(DESIGN_TEXTS, measures)}
    layers = [
        alt.Chart().mark_point(filled=True, size=14, opacity=0.25).encode(**dot),
        best.mark_line(strokeWidth=1.5).encode(color=marks["color"]),
        best.mark_point(size=36, strokeWidth=1.2, opacity=1).encode(**dot),
    ]
    x = alt.X(
        "d:Q",
        title="Digit size d (bits)",
        scale=alt.Scale(type="log", base=2, nice=False, padding=8),
        axis=alt.Axis(format="~r", tickCount=9, labelOverlap="greedy"),
    )
    chart: alt.LayerChart = (
        alt.LayerChart(data=data, layer=layers, name=name, width=290, height=250)
        .transform_filter("datum.d > 0")
        .encode(x=x, y=alt.Y(**axis(name, "y", y, measures[y], "log")))
    )
    return chart


def area(data: Data) -> alt.LayerChart:
    bars = (
        alt.Chart()
        .mark_bar(stroke="white", strokeWidth=0.5, height=14)
        .encode(
            x=alt.X(
                "share:Q",
                title="Share of area (%)",
                scale=alt.Scale(domain=[0, 1], nice=False),
                axis=alt.Axis(format="%", grid=False, tickCount=5),
            ),
            color=alt.Color(
                "part:N",
                title=None,
                sort=alt.EncodingSortField("rank", op="min"),
                scale=alt.Scale(range=list(_PART_COLOURS)),
                legend=alt.Legend(orient="top", columns=6),
            ),
            order="rank:Q",
            tooltip=[
                *tooltip({"design": "Design", "block": "Block", "role": "Role"}, {}),
                alt.Tooltip("instances:Q", title="Instances"),
                alt.Tooltip("share:Q", title="Share of area", format=".1%"),
            ],
        )
    )
    totals = (
        alt.Chart()
        .transform_aggregate(blocks="count()", groupby=["design", "total"])
        .mark_text(align="left", dx=8, color=MUTED)
        .encode(x=alt.XDatum(1), text="total:N")
    )
    # A name stands above its bar, where it has the whole width.
    above: dict[str, Any] = {"labelAlign": "left", "labelPadding": 0, "labelOffset": -14}
    names = alt.Axis(**above, labelLimit=0, labelColor=INK, ticks=False, domain=False)
    chart: alt.LayerChart = alt.LayerChart(
        data=data, layer=[bars, totals], width=560, height=alt.Step(34)
    ).encode(y=alt.Y("design:N", title=None, sort=None, axis=names))
    return chart
