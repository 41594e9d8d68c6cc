"""The figure of a front for a paper. It is drawn at twice the size of one column, in lines and
hollow markers, so that it reads in grey and no series hides another."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import numpy.typing as npt

from gfsim import charts
from gfsim.groups import EXCLUDED, FRONT, LABEL, LEADS, OWN, QUOTED, SERIES

#: Of the plot inside its axes, in pixels.
COLUMN_WIDTH = 420
_ASPECT = 0.76
_FONT, _LABEL_FONT = 15, 13
_LETTER_WIDTH, _LABEL_SPACING = 0.56, 17
_MARGIN, _MARKER_RADIUS, _RING_RADIUS = 22, 5, 10
_DASHES = [[1, 0], [7, 3], [2, 2], [9, 3, 2, 3], [4, 4], [12, 3]]
_SIZES = [60, 45, 120, 50, 95]
# Where a label may go, the best first: a front leaves room below it and to its left, and the other
# points take the opposite sides.
_SIDES = ((-1, 1), (-1, 0), (0, 1), (1, -1), (1, 0), (0, -1), (1, 1), (-1, -1))

Row = dict[str, Any]
Pixels = npt.NDArray[np.float64]


class Axis(NamedTuple):
    name: str
    title: str
    kind: charts.ScaleKind
    domain: tuple[float, float]
    pixels: float

    @staticmethod
    def around(rows: Sequence[Row], name: str, title: str, pixels: float) -> "Axis":
        values = np.array([row[name] for row in rows] or [1], dtype=float)
        is_log = values.min() > 0
        least, most = np.sort(np.log(values) if is_log else values)[[0, -1]]
        margin = (most - least) * _MARGIN / (pixels - 2 * _MARGIN) or 0.5
        ends = np.array([least - margin, most + margin])
        low, high = (np.exp(ends) if is_log else ends).tolist()
        return Axis(name, title, "log" if is_log else "linear", (low, high), pixels)

    def place(self, rows: Sequence[Row]) -> Pixels:
        values = np.array([*self.domain, *(row[self.name] for row in rows)], dtype=float)
        values = np.log(values) if self.kind == "log" else values
        return np.asarray((values[2:] - values[0]) / (values[1] - values[0]) * self.pixels)

    def encoding(self, chart: str, channel: str) -> dict[str, Any]:
        axis = charts.axis(
            chart,
            channel,
            self.name,
            self.title,
            self.kind,
            labelFontSize=_FONT - 1,
            titleFontSize=_FONT,
            labelColor=charts.INK,
            labelSeparation=6,
        )
        return axis | {"scale": alt.Scale(type=self.kind, domain=self.domain, nice=False)}


def _stands_out(row: Row) -> bool:
    return bool(row.get(OWN) or row["standing"] == QUOTED)


def _is_near(centre: Pixels, others: list[Pixels], distance: float) -> bool:
    return any(math.dist(centre, other) < distance for other in others)


def _place_labels(rows: Sequence[Row], x: Axis, y: Axis) -> None:
    """Gives an offset to each label that can stand clear of the markers and the other labels. The
    user's own and quoted points always get one, and the front comes before the rest."""
    marked = [row for row in rows if row.get(LEADS) or _stands_out(row)]
    marked.sort(key=lambda row: (not _stands_out(row), row["standing"] != FRONT))
    centres = np.column_stack([x.place(marked), y.pixels - y.place(marked)])
    radii = np.array([[_RING_RADIUS if _stands_out(row) else _MARKER_RADIUS] for row in marked])
    taken = np.hstack([centres - radii, centres + radii]) if marked else np.empty((0, 4))
    labelled = defaultdict[tuple[str, str | None], list[Pixels]](list)
    for row, centre, radius in zip(marked, centres, radii, strict=True):
        # One label serves the points that lie together, and a dense series has few.
        alike, kin = labelled[LABEL, row.get(LABEL)], labelled[SERIES, row.get(SERIES)]
        is_served = _is_near(centre, alike, _LABEL_FONT) or _is_near(centre, kin, _LABEL_SPACING)
        if not row.get(LABEL) or (is_served and not _stands_out(row)):
            continue
        sides = np.array(_SIDES) * (1 if row["standing"] == FRONT else -1)
        half = np.array([len(row[LABEL]) * _LETTER_WIDTH + 0.2, 0.9]) * _LABEL_FONT / 2
        middles = centre + sides * (half + radius + 0.5)
        if _stands_out(row):
            middles = np.minimum(np.maximum(middles, half), [x.pixels, y.pixels] - half)
        boxes = np.hstack([middles - half, middles + half])
        overlaps = (boxes[:, None, :2] < taken[:, 2:]) & (boxes[:, None, 2:] > taken[:, :2])
        outside = (boxes[:, :2] < -0.01) | (boxes[:, 2:] > [x.pixels + 0.01, y.pixels + 0.01])
        clashes = overlaps.all(axis=2).sum(axis=1) + outside.any(axis=1)
        best = int(clashes.argmin())
        if clashes[best] == 0 or _stands_out(row):
            row["@dx"], row["@dy"] = (middles[best] - centre).round(1).tolist()
            alike.append(centre)
            kin.append(centre)
            taken = np.vstack([taken, boxes[best]])


def _key(rows: Sequence[Row], label: Sequence[str], width: int) -> list[str]:
    parts = {
        "Filled: the Pareto front.": any(row["standing"] == FRONT for row in rows),
        f"Labels: {', '.join(label)}.": any("@dx" in r and not _stands_out(r) for r in rows),
        "Dots: other variants.": any(not row.get(LEADS) and not _stands_out(row) for row in rows),
        "Ringed: imported.": any(row.get(OWN) for row in rows),
        "Stars: quoted, not measured.": any(row["standing"] == QUOTED for row in rows),
    }
    text = " ".join(part for part in parts if parts[part])
    return textwrap.wrap(text, int(width / (_LABEL_FONT * 0.47)))


def figure(
    rows: list[Row],
    axes: tuple[str, str],
    measures: Mapping[str, str],
    series: charts.Series,
    *,
    name: str,
    label: Sequence[str],
    width: int,
) -> alt.LayerChart:
    """`rows` all have both axes. `measures` are shown on hover, and include the axes."""
    height = round(width * _ASPECT)
    x, y = (
        Axis.around(rows, n, measures[n], p) for n, p in zip(axes, (width, height), strict=True)
    )
    _place_labels(rows, x, y)
    longest = max(map(len, series.drawn), default=0) * _LETTER_WIDTH * (_FONT - 1) + 25
    look = charts.look(
        SERIES,
        series,
        columns=max(1, int((width + 20) // longest)),
        labelFontSize=_FONT - 1,
        labelLimit=width,
        symbolFillColor="transparent",
        symbolStrokeWidth=1.5,
    )
    tooltip = charts.tooltip(charts.DESIGN_TEXTS, measures)
    fill = alt.ExprRef(f"scale('{name}_color', datum['{SERIES}'])")
    # A series' number picks its dashes, and its size: markers in one place then nest.
    number = f"indexof(domain('{name}_shape'), datum['{SERIES}'])"
    dashes, size = (alt.ExprRef(f"{cycle}[{number} % {len(cycle)}]") for cycle in (_DASHES, _SIZES))

    def layer(kind: str, condition: str) -> alt.Chart:
        chart: alt.Chart = alt.Chart(name=f"{name}_{kind}").transform_filter(condition)
        return chart

    leads, is_quoted = f"datum['{LEADS}']", f"datum.standing == '{QUOTED}'"
    layers = [
        layer("variants", f"!{leads} && !({is_quoted})")
        .mark_circle(size=9, color=charts.MUTED)
        .encode(
            tooltip=tooltip,
            opacity=alt.when(standing=EXCLUDED).then(alt.value(0.15)).otherwise(alt.value(0.45)),
        ),
        layer("lines", leads)
        .mark_line(strokeWidth=1, strokeDash=dashes)
        .encode(color=look["color"]),
        layer("series", leads)
        .mark_point(size=size, fill=fill, strokeWidth=1.3, opacity=1)
        .encode(
            **look,
            fillOpacity=alt.when(standing=FRONT).then(alt.value(0.45)).otherwise(alt.value(0)),
            tooltip=tooltip,
        ),
        charts.own_rings(name),
        charts.quoted_stars(name, {n: measures[n] for n in axes}),
        layer("labels", "isValid(datum['@dx'])")
        .mark_text(
            fontSize=_LABEL_FONT,
            color=charts.INK,
            baseline="middle",
            dx=alt.ExprRef("datum['@dx']"),
            dy=alt.ExprRef("datum['@dy']"),
        )
        .encode(text=alt.Text(field=LABEL, type="nominal")),
    ]
    title = alt.Title(
        "",
        subtitle=_key(rows, label, width),
        subtitleFontSize=_LABEL_FONT,
        fontSize=_FONT,
        limit=width + 60,
    )
    chart: alt.LayerChart = alt.LayerChart(
        data=alt.InlineData(values=rows),
        layer=layers,
        name=name,
        width=width,
        height=height,
        title=title,
    ).encode(x=alt.X(**x.encoding(name, "x")), y=alt.Y(**y.encoding(name, "y")))
    return chart
