"""Writes report.html: one file that needs no network."""

import contextlib
import os
from collections import Counter
from collections.abc import Mapping
from importlib import metadata
from pathlib import Path
from typing import Any

import jinja2
import pandas as pd
import vl_convert

from gfsim import (
    breakdown,
    charts,
    comparison,
    design_tables,
    fields,
    figures,
    files,
    fronts,
    page_data,
    plots,
    precision,
    quoted,
    results,
    standing,
)
from gfsim.errors import BadInput
from gfsim.goals import TIMING, Goals, goals_of
from gfsim.groups import EXCLUDED, FRONT, OWN, Group, name_designs, records, split

_PAGE = Path(__file__).parent / "page"
_MOST_REASONS = 200
_WORST_FIRST = ("mismatch", "failed", "infeasible")
_MOST_RIVALS = 5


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


def _shared_keys(groups: list[Group]) -> list[str]:
    """What all groups have in common, which the page says once."""
    if len(groups) < 2:
        return []
    return [key for key in groups[0].keys if all(key in group.keys for group in groups)]


def _short_title(group: Group, shared: list[str]) -> str:
    return " · ".join(key for key in group.keys if key not in shared) or group.title


def _designs(sweep: pd.DataFrame, group: Group, points: pd.DataFrame) -> list[dict[str, Any]]:
    """For the page's fixed tables: each with the texts of its headline, as `figures`."""
    digits = precision.digits(sweep, group.technologies)
    return [
        point
        | {"figures": [fields.format_number(point.get(n), digits.get(n)) for n in group.headline]}
        for point in records(points, points.columns)
    ]


def _recommended(sweep: pd.DataFrame, group: Group) -> dict[str, Any]:
    picks = group.points[group.points["picks"] != ""].sort_values(group.headline[0])
    return {"headline": group.headline, "picks": _designs(sweep, group, picks)}


def _verdict(own: Mapping[str, Any], rivals: int) -> str:
    if own["standing"] == FRONT:
        return "on the front: no design beats it"
    beaten = f"beaten by {rivals:,} design{'s' * (rivals > 1)} of the front"
    if own["standing"] == EXCLUDED:
        return "outside the constraints" + (f", and {beaten}" if rivals else "")
    return beaten if rivals else "without a figure for some objective"


def _contests(sweep: pd.DataFrame, group: Group) -> dict[str, Any]:
    """Each imported design, with what beats it: of many, the two ends and some between."""
    contests = []
    for row, gains in standing.contests(group, group.points[group.points[OWN]]):
        (own,) = _designs(sweep, group, group.points.loc[[row]])
        shown = breakdown.spread(gains, _MOST_RIVALS)
        rivals = _designs(sweep, group, group.points.loc[shown.index])
        for rival, gain in zip(rivals, records(shown, shown.columns), strict=True):
            rival["gains"] = standing.gains_text(gain, group.objectives)
        contests.append({"own": own, "verdict": _verdict(own, len(gains)), "rivals": rivals})
    return {"headline": group.headline, "contests": contests}


def _quoted(points: list[quoted.Point], groups: list[Group]) -> dict[str, Any]:
    names = dict.fromkeys(name for point in points for name in point)
    numeric = [name for name in names if any(isinstance(p.get(name), float) for p in points)]
    strays = [p["name"] for p in points if not any(quoted.belongs(p, group) for group in groups)]
    return {"points": points, "figures": numeric, "strays": strays}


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


def _sweep_section(folder: Path, sweep: pd.DataFrame) -> dict[str, Any]:
    goals = goals_of(sweep)
    groups = split(sweep, goals)
    others = quoted.read(sweep.attrs.get("quoted", []), sweep.attrs.get("metrics", {}))
    technologies = dict.fromkeys(name for group in groups for name in group.technologies)
    archs = plots.architectures(groups)
    shared = _shared_keys(groups)
    titles = [_short_title(group, shared) for group in groups]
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
        "errors": precision.statements(sweep, technologies),
        "recommended": [_recommended(sweep, group) for group in groups],
        "yours": [_contests(sweep, group) for group in groups],
        "quoted": _quoted(others, groups),
        "technologies": design_tables.technology_table(sweep, groups),
        "problems": _problems(sweep),
        "colours": {arch: charts.COLOURS[i % len(charts.COLOURS)] for i, arch in enumerate(archs)},
        "data": page_data.of_sweep(folder, sweep, groups, others) | {"groupTitles": titles},
    }


def _in_a_sentence(name: str) -> str:
    title = fields.title(name)
    return title if title[:3].isupper() else title[0].lower() + title[1:]


def _page(sweep: dict[str, Any] | None, compared: dict[str, Any] | None) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(_PAGE),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    environment.filters.update(
        number=fields.format_number,
        field=fields.field,
        printed=comparison.printed,
        ours=comparison.ours,
    )
    return environment.get_template("report.html").render(
        sweep=sweep,
        comparison=compared,
        vega=_vega_script() if sweep and sweep["data"]["groups"] else None,
    )


def render(
    folder: Path,
    choices: figures.Choices | None = None,
    *,
    with_figures: bool = False,
    with_comparison: bool = False,
) -> None:
    page = folder / "report.html"
    files.claim(page)
    cells = results.read_comparison(folder)
    sweep = results.load(folder) if results.has_sweep(folder) else None
    if sweep is None and cells is None:
        raise BadInput(f"{folder} holds no results of gfsim sweep or gfsim compare")
    paper = None
    if with_figures and sweep is not None:
        paper = figures.PaperFiles(folder, sweep, choices or figures.Choices())
        paper.claim()
    text = _page(
        None if sweep is None else _sweep_section(folder, sweep),
        None if cells is None else comparison.section(cells),
    )
    if sweep is not None:
        figures.remove_stale(folder, sweep)
    files.write(page, text)
    if with_comparison and cells is not None:
        figures.write_comparison(folder, cells)
    if paper is not None:
        paper.write()
