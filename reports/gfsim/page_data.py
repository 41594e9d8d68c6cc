"""What the page's scripts draw from."""

import base64
import gzip
import json
from pathlib import Path
from typing import Any

import altair as alt
import pandas as pd

from gfsim import breakdown, charts, fields, plots, precision, quoted
from gfsim.goals import TIMING
from gfsim.groups import NO_RANGE, OWN, Group, shown_path
from gfsim.results import details_at

_MARKS = ("design", "arch", "standing", "picks", "best_at_digit", "latency_range", "command", OWN)


def _chart_templates(archs: list[str]) -> dict[str, Any]:
    """The page fills in the rows, the fields x and y, and the measures shown on hover."""
    rows = alt.NamedData(name="rows")
    series = charts.Series(archs, archs)
    templates = {
        "pareto": charts.pareto(rows, series),
        "digitSize": charts.digit_size(rows, "y", {"x": "", "y": ""}, series, name="digit"),
        "area": charts.area(rows),
    }
    return {name: plots.styled(chart).to_dict(validate=False) for name, chart in templates.items()}


def _staircase(group: Group) -> str | None:
    """The line along a front of x and y alone, with its corners on the dominated side."""
    if list(group.objectives) != [group.x, group.y]:
        return None
    return "step-before" if group.objectives[group.x] == "max" else "step-after"


def _column(values: "pd.Series[Any]") -> object:
    """A list, or the one value that all points share."""
    if values.name == fields.DESIGN_FILE:
        values = values.map(shown_path, na_action="ignore")
    plain = values.astype(object).where(values.notna(), None).tolist()
    plain = [int(v) if isinstance(v, float) and v.is_integer() else v for v in plain]
    return plain if len(set(plain)) > 1 else plain[0]


def _packed_details(folder: Path, group: Group) -> str:
    """Each point's blocks and critical path, which are most of the data and seldom looked at."""
    details = details_at(folder, group.points.index.tolist())
    lists = [
        [
            [
                [block["name"], block.get("role"), round(block["area_um2"], 3)]
                for block in details[row]["blocks"] or []
                if block["area_um2"]
            ],
            [
                [step["signal"], step["kind"], step["fan_out"], round(step["arrival_ns"], 4)]
                for step in details[row]["critical_path"] or []
            ],
        ]
        for row in group.points.index
    ]
    text = json.dumps(lists, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()


def of_sweep(
    folder: Path, sweep: pd.DataFrame, groups: list[Group], others: list[quoted.Point]
) -> dict[str, Any]:
    parameters = fields.present(
        sweep, ["technology", fields.DESIGN_FILE, *fields.parameters(sweep)]
    )
    results = fields.present(sweep, [*fields.measures(), *sweep.attrs.get("metrics", {})])
    numeric = sweep[parameters].select_dtypes("number").columns.tolist()
    shares = breakdown.of_fronts(folder, sweep, groups)

    def of_group(group: Group, blocks: list[breakdown.Row]) -> dict[str, Any]:
        columns = fields.present(group.points, [*_MARKS, *parameters, TIMING, *results])
        return {
            "archs": group.archs,
            "count": group.count,
            "drawn": len(group.points),
            "x": group.x,
            "y": group.y,
            "objectives": list(group.objectives.items()),
            "staircase": _staircase(group),
            "series": plots.series_keys(group),
            "headline": group.headline,
            "digits": precision.digits(sweep, group.technologies),
            "errors": precision.statements(sweep, group.technologies),
            "digitMeasures": group.digit_measures,
            "columns": [(name, _column(group.points[name])) for name in columns],
            "details": _packed_details(folder, group),
            "quoted": quoted.beside(group, others),
            "shares": blocks,
        }

    return {
        "parameters": parameters,
        "results": results,
        "titles": [(name, fields.title(name)) for name in [*results, *numeric]],
        "noRange": NO_RANGE,
        "tickText": charts.TICK_TEXT,
        "charts": _chart_templates(plots.architectures(groups)),
        "groups": [of_group(*pair) for pair in zip(groups, shares, strict=True)],
    }
