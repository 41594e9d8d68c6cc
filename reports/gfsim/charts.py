"""The three charts, described once for the report, the figure files and notebooks.

Each reads rows of a group's points, or of an area breakdown, from whatever data it is given.
A chart's `name` must differ from those of the charts beside it: Vega names its scales after it.
"""

import re
from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple

import altair as alt

from gfsim.groups import DOMINATED, EXCLUDED, FRONT, PUBLISHED

Data = alt.NamedData | alt.InlineData
#: Field names, and the titles to show for them.
Titles = Mapping[str, str]
ScaleKind = Literal["log", "linear"]


class Architectures(NamedTuple):
    #: An architecture keeps its colour and shape in every chart of a sweep.
    of_sweep: list[str]
    drawn: list[str]


_INK, _MUTED, _RULE = "#1c2430", "#5d6877", "#e6e9ee"
# The first seven are Okabe and Ito's, which readers with a colour vision deficiency can tell apart.
COLOURS = (
    *("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222"),
    *("#7a52b3", "#8c6d31", "#8a9a1b", "#a61c3c"),
)
_SHAPES = ("circle", "square", "triangle-up", "diamond", "triangle-down", "cross", "triangle-right")
_PART_COLOURS = (
    *("#4e79a7", "#f28e2b", "#76b7b2", "#e15759", "#59a14f", "#edc948", "#b07aa1", "#ff9da7"),
    *("#9c755f", "#a0cbe8", "#8cd17d", "#c9ccd1"),
)
_STAR = "M0,-1L.24,-.33L.95,-.31L.38,.12L.59,.81L0,.4L-.59,.81L-.38,.12L-.95,-.31L-.24,-.33Z"
_DESIGN_TEXTS = {"arguments": "Design", "latency_range": "Latency range"}
TICK_TEXT = "format(datum.value, abs(datum.value) < 1000 ? ',~r' : '~s')"

CONFIG: dict[str, Any] = {
    "font": "Helvetica Neue, Helvetica, Arial, Liberation Sans, sans-serif",
    "view": {"stroke": None},
    "title": {"color": _INK, "fontSize": 14, "anchor": "start", "offset": 10, "limit": 900},
    "axis": {
        "gridColor": _RULE,
        "domainColor": "#aab2bd",
        "tickColor": "#aab2bd",
        "labelColor": _MUTED,
        "labelFontSize": 11,
        "titleColor": _INK,
        "titleFontSize": 12,
        "titlePadding": 8,
    },
    "legend": {"labelColor": _INK, "labelFontSize": 12, "labelLimit": 260, "symbolOpacity": 1},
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


def _axis(chart: str, channel: str, name: str, title: str, kind: ScaleKind) -> dict[str, Any]:
    labels = _tick_label(f"{chart}_{channel}", kind)
    return {
        "field": _field(name),
        "type": "quantitative",
        "title": title,
        "scale": alt.Scale(type=kind, nice=False, padding=30),
        "axis": alt.Axis(labelExpr=labels, tickCount=7, labelOverlap="greedy"),
    }


def _by_architecture(archs: Architectures) -> dict[str, Any]:
    looks = {"color": (alt.Color, COLOURS), "shape": (alt.Shape, _SHAPES)}
    legend = alt.Legend(
        values=archs.drawn, orient="top", columns=5, symbolSize=90, columnPadding=18
    )
    return {
        name: channel(
            "arch:N",
            title=None,
            scale=alt.Scale(domain=archs.of_sweep, range=list(values)),
            legend=legend,
        )
        for name, (channel, values) in looks.items()
    }


def _tooltip(texts: Titles, measures: Titles) -> list[alt.Tooltip]:
    return [alt.Tooltip(field=name, type="nominal", title=texts[name]) for name in texts] + [
        alt.Tooltip(field=_field(name), type="quantitative", title=title, format=",.6~r")
        for name, title in measures.items()
    ]


def _rows(chart: str, layer: str, *standings: str) -> alt.Chart:
    among = alt.FieldOneOfPredicate(field="standing", oneOf=list(standings))
    return alt.Chart(name=f"{chart}_{layer}").transform_filter(among)


def _picks(chart: str) -> list[alt.Chart]:
    """Labels stand below and to the left, where a front leaves room; the smallest design is at
    the left edge, and has its label above."""

    def if_smallest(then: object, otherwise: object) -> alt.ExprRef:
        return alt.ExprRef(f"test(/^smallest/, datum.picks) ? {then!r} : {otherwise!r}")

    rings, labels = (
        alt.Chart(name=f"{chart}_{name}").transform_filter("datum.picks")
        for name in ("picks", "picks_labels")
    )
    place: dict[str, Any] = {"align": if_smallest("left", "right"), "dy": if_smallest(-19, 17)}
    return [
        rings.mark_point(size=380, color=_INK, strokeWidth=1, opacity=1),
        labels.mark_text(**place, dx=-9, color=_INK, fontWeight="bold").encode(text="picks:N"),
    ]


def _published(chart: str, measures: Titles) -> list[alt.Chart]:
    texts = {"design": "Design", "technology": "Technology", "source": "Published in"}
    stars, labels = (_rows(chart, name, PUBLISHED) for name in (PUBLISHED, f"{PUBLISHED}_labels"))
    return [
        stars.mark_point(shape=_STAR, size=260, filled=True, color=_INK, opacity=1).encode(
            tooltip=_tooltip(texts, measures)
        ),
        labels.mark_text(align="left", dx=11, color=_MUTED).encode(text="technology:N"),
    ]


def pareto(
    data: Data,
    x: str,
    y: str,
    measures: Titles,
    archs: Architectures,
    *,
    name: str,
    interactive: bool,
    staircase: Literal["step-after", "step-before"] | None,
    scales: Sequence[ScaleKind] = ("log", "log"),
) -> alt.LayerChart:
    """`measures` are shown on hover, and include x and y. An interactive chart zooms, and its
    legend singles out an architecture; Altair cannot set it beside another."""
    look = {**_by_architecture(archs), "tooltip": _tooltip(_DESIGN_TEXTS, measures)}
    chosen = alt.selection_point(name=f"{name}_chosen", fields=["arch"], bind="legend")
    zoom = alt.selection_interval(name=f"{name}_zoom", bind="scales", zoom="wheel![event.ctrlKey]")

    def points(kind: str, standings: list[str], opacity: float, **mark: Any) -> alt.Chart:
        fading = alt.when(chosen).then(alt.value(opacity)).otherwise(alt.value(0.05))
        layer: alt.Chart = _rows(name, kind, *standings).mark_point(**mark)
        return layer.encode(**look, opacity=fading if interactive else alt.value(opacity))

    designs = points("designs", [EXCLUDED, DOMINATED, FRONT], 0.55, size=54, filled=True).encode(
        fillOpacity=alt.when(standing=EXCLUDED).then(alt.value(0)).otherwise(alt.value(1))
    )
    layers = [
        designs.add_params(chosen, zoom) if interactive else designs,
        points(EXCLUDED, [EXCLUDED], 0.4, size=30, filled=False, strokeWidth=1),
        points(FRONT, [FRONT], 1, size=150, filled=True, stroke="white", strokeWidth=0.8),
        *_picks(name),
        *_published(name, {x: measures[x], y: measures[y]}),
    ]
    if staircase:
        line = _rows(name, "staircase", FRONT)
        layers.insert(0, line.mark_line(interpolate=staircase, color=_MUTED, strokeWidth=1.2))
    chart: alt.LayerChart = alt.LayerChart(
        data=data, layer=layers, name=name, width=760, height=460
    ).encode(
        x=alt.X(**_axis(name, "x", x, measures[x], scales[0])),
        y=alt.Y(**_axis(name, "y", y, measures[y], scales[1])),
    )
    return chart


def digit_size(
    data: Data, y: str, measures: Titles, archs: Architectures, *, name: str
) -> alt.LayerChart:
    """A line joins an architecture's designs of least area × time at each digit size."""
    look = _by_architecture(archs)
    best = alt.Chart().transform_filter("datum.best_at_digit")
    dot = {**look, "tooltip": _tooltip(_DESIGN_TEXTS, measures)}
    layers = [
        alt.Chart().mark_point(filled=True, size=14, opacity=0.25).encode(**dot),
        best.mark_line(strokeWidth=1.5).encode(color=look["color"]),
        best.mark_point(filled=True, size=20, opacity=1).encode(**dot),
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
        .encode(x=x, y=alt.Y(**_axis(name, "y", y, measures[y], "log")))
    )
    return chart


def area(data: Data) -> alt.LayerChart:
    bars = (
        alt.Chart()
        .mark_bar(stroke="white", strokeWidth=0.5)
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
                *_tooltip({"design": "Design", "block": "Block", "role": "Role"}, {}),
                alt.Tooltip("instances:Q", title="Instances"),
                alt.Tooltip("share:Q", title="Share of area", format=".1%"),
            ],
        )
    )
    totals = (
        alt.Chart()
        .transform_aggregate(blocks="count()", groupby=["design", "total"])
        .mark_text(align="left", dx=8, color=_MUTED)
        .encode(x=alt.XDatum(1), text="total:N")
    )
    names = alt.Axis(labelLimit=340, labelColor=_INK, labelPadding=8, ticks=False, domain=False)
    chart: alt.LayerChart = alt.LayerChart(
        data=data, layer=[bars, totals], width=560, height=alt.Step(21)
    ).encode(y=alt.Y("design:N", title=None, sort=None, axis=names))
    return chart
