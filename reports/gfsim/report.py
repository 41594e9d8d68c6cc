"""Writes report.html: one file that needs no network."""

import contextlib
import json
import os
from collections import Counter
from importlib import metadata
from pathlib import Path
from typing import Any

import altair as alt
import jinja2
import pandas as pd
import vl_convert

from gfsim import breakdown, charts, fields, figures, files, fronts, plots, published, results
from gfsim.errors import BadInput
from gfsim.goals import TIMING, Goals, goals_of
from gfsim.groups import NO_RANGE, Group, name_designs, records, split

_PAGE = Path(__file__).parent / "page"
_MOST_REASONS = 200
_WORST_FIRST = ("mismatch", "failed", "infeasible")
_VERDICTS = {
    "match": "gfsim measures the printed value",
    "differs": "gfsim measures another value, and the note says why",
    "estimate": "printed for another technology",
    "quoted": "cannot be reproduced, and the note says why",
    "unexplained": "gfsim measures another value, for no known reason",
}


def _vega_script() -> str:
    """Vega, which takes seconds to bundle and so is kept in the user's cache."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path("~/.cache").expanduser())
    path = cache / "gfsim" / f"vega-embed-{metadata.version('vl-convert-python')}.js"
    if files.read_mark(path) is not None:
        return path.read_text(encoding="utf-8").partition("\n")[2]
    # Without a snippet this would start a JavaScript engine, which `ulimit -v` does not let run.
    script = vl_convert.javascript_bundle("window.vegaEmbed = vegaEmbed;")
    with contextlib.suppress(OSError, BadInput):
        files.write(path, script)
    return script


def _chart_templates(archs: list[str]) -> dict[str, Any]:
    """The page fills in the rows, the fields x and y, and the measures shown on hover."""
    rows = alt.NamedData(name="rows")
    axes = {"x": "", "y": ""}
    looks = charts.Architectures(archs, archs)
    templates = {
        "pareto": charts.pareto(
            rows, "x", "y", axes, looks, name="pareto", interactive=True, staircase="step-after"
        ),
        "digitSize": charts.digit_size(rows, "y", axes, looks, name="digit"),
        "area": charts.area(rows),
    }
    return {name: plots.styled(chart).to_dict(validate=False) for name, chart in templates.items()}


def _measures(sweep: pd.DataFrame, goals: Goals) -> list[str]:
    """What the page offers as axes."""
    sizes = [name for name in fields.present(sweep, fields.SIZES) if sweep[name].nunique() > 1]
    return fields.present(
        sweep, [*fields.measures(), *sweep.attrs.get("metrics", {}), *goals.objectives, *sizes]
    )


def _shared_keys(groups: list[Group]) -> list[str]:
    """What all groups have in common, which the page says once."""
    if len(groups) < 2:
        return []
    return [key for key in groups[0].keys if all(key in group.keys for group in groups)]


def _short_title(group: Group, shared: list[str]) -> str:
    return " · ".join(key for key in group.keys if key not in shared) or group.title


def _group_data(group: Group, shares: list[breakdown.Row], measures: list[str]) -> dict[str, Any]:
    points = plots.rows(group, ["command", "d", *measures])
    columns = list(dict.fromkeys(name for point in points for name in point))
    data = [[point.get(name) for name in columns] for point in points]
    return {
        "archs": group.archs,
        "count": group.count,
        "x": group.x,
        "y": group.y,
        "objectives": list(group.objectives),
        "staircase": plots.staircase(group),
        "headline": group.headline,
        "digitMeasures": group.digit_measures,
        "points": {"columns": columns, "data": data},
        "published": published.points_for(group),
        "shares": shares,
    }


def _recommended(group: Group) -> dict[str, Any]:
    picks = group.points[group.points["picks"] != ""].sort_values(group.headline[0])
    return {"headline": group.headline, "picks": picks.to_dict("records")}


def _problems(sweep: pd.DataFrame) -> list[dict[str, Any]]:
    """The points without a result, gathered by reason, the gravest first."""
    rows = sweep[~fronts.is_ok(sweep)].fillna({"reason": ""})
    rows["points"] = rows.groupby(["status", "reason"])["status"].transform("size")
    rows["gravity"] = pd.Index(_WORST_FIRST).get_indexer(pd.Index(rows["status"]))
    firsts = rows.drop_duplicates(["status", "reason"]).sort_values("gravity", kind="stable")
    firsts = firsts.head(_MOST_REASONS)
    examples = name_designs(firsts, sweep)[1]
    table = firsts[["status", "reason", "points"]].assign(example=examples)
    return records(table, table.columns)


def _constraints(sweep: pd.DataFrame, goals: Goals) -> list[str]:
    signs = {"min": "≥", "max": "≤"}
    texts = [
        f"{fields.title(name)} {signs[side]} {bound:,.12g}"
        for name, bounds in goals.bounds.items()
        for side, bound in bounds.items()
    ]
    if not fronts.has_wanted_timing(sweep[fronts.is_ok(sweep)], goals).all():
        varies = goals.constraints.get(TIMING) is False
        texts.append("a time that varies" if varies else "constant time")
    return texts


def _sweep_section(
    sweep: pd.DataFrame, goals: Goals, groups: list[Group], shares: list[list[breakdown.Row]]
) -> dict[str, Any]:
    measures = _measures(sweep, goals)
    archs = plots.architectures(groups)
    shared = _shared_keys(groups)
    return {
        "shared": " · ".join(shared),
        "name": sweep.attrs["name"],
        "version": sweep.attrs.get("version"),
        "shard": sweep.attrs.get("shard", "1/1"),
        "points": len(sweep),
        "statuses": Counter(sweep["status"]),
        "on_front": sum(len(group.front) for group in groups),
        "drawn": sum(len(group.points) for group in groups),
        "operations": int(sweep.loc[fronts.is_ok(sweep), "vectors_checked"].sum()),
        "objectives": [
            ("greatest " if direction == "max" else "least ") + _in_a_sentence(name)
            for name, direction in goals.objectives.items()
        ],
        "lacking": fronts.lacking(sweep, goals),
        "constraints": _constraints(sweep, goals),
        "recommended": [_recommended(group) for group in groups],
        "problems": _problems(sweep),
        "colours": {arch: charts.COLOURS[i % len(charts.COLOURS)] for i, arch in enumerate(archs)},
        "data": {
            "titles": {name: fields.title(name) for name in measures},
            "noRange": NO_RANGE,
            "groupTitles": [_short_title(group, shared) for group in groups],
            "tickText": charts.TICK_TEXT,
            "charts": _chart_templates(archs),
            "groups": [_group_data(*pair, measures) for pair in zip(groups, shares, strict=True)],
        },
    }


def _in_a_sentence(name: str) -> str:
    title = fields.title(name)
    return title if title[:3].isupper() else title[0].lower() + title[1:]


def _comparison_section(rows: list[dict[str, Any]]) -> dict[str, Any]:
    papers: dict[str, dict[str, list[dict[str, Any]]]] = {}
    findings: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for row in rows:
        papers.setdefault(row["paper"], {}).setdefault(row.get("table") or "", []).append(row)
        if row.get("finding"):
            findings.setdefault((row["paper"], row["finding"]), []).append(row)
    return {
        "verdicts": _VERDICTS,
        "papers": papers,
        "findings": findings,
        "counts": Counter((row["paper"], row["verdict"]) for row in rows),
    }


def _cell(value: object) -> str:
    """A published or measured value, which may be of any JSON type."""
    if isinstance(value, float):
        return f"{value:.7g}"
    if value is None or isinstance(value, str):
        return value or ""
    return json.dumps(value)


def _page(sweep: dict[str, Any] | None, comparison: dict[str, Any] | None) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters.update(number=fields.format_number, field=fields.field, cell=_cell)
    return environment.get_template("report.html").render(
        sweep=sweep,
        comparison=comparison,
        vega=_vega_script() if sweep and sweep["data"]["groups"] else None,
    )


def render(folder: Path, *, with_figures: bool = False) -> None:
    page = folder / "report.html"
    files.claim(page)
    cells = results.read_comparison(folder)
    comparison = None if cells is None else _comparison_section(cells)
    if not results.has_sweep(folder):
        if comparison is None:
            raise BadInput(f"{folder} holds no results of gfsim sweep or gfsim compare")
        files.write(page, _page(None, comparison))
        return

    sweep = results.load(folder)
    goals = goals_of(sweep)
    groups = split(sweep, goals)
    shares = breakdown.of_fronts(folder, groups)
    paper = figures.PaperFiles(folder, sweep, groups, shares)
    if with_figures:
        paper.claim()
    text = _page(_sweep_section(sweep, goals, groups, shares), comparison)
    paper.remove_stale()
    files.write(page, text)
    if with_figures:
        paper.write()
