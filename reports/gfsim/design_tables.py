"""The tables of a front, and of the best designs from one technology to the next."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from gfsim import fields, precision
from gfsim.errors import BadInput
from gfsim.goals import Constraints, Objectives, goals_of
from gfsim.groups import EXCLUDED, FRONT, OWN, Group, records, scores, split
from gfsim.tables import NOTHING, Cell, Column, Table

VARIES = "† The latency varies with the operands. The figures are means."

Row = Mapping[str, Any]


def column_of(name: str, span: str = "") -> Column:
    label, unit, _ = fields.measures().get(name, fields.Field(name))
    return Column(label, unit, span)


def figure_of(row: Row, name: str, digits: Mapping[str, int]) -> Cell:
    if name not in row:
        return NOTHING
    if isinstance(row[name], str | bool):
        return Cell(fields.format_parameter(row[name]))
    return Cell(fields.format_number(row[name], digits.get(name)), row[name])


def varies(row: Row) -> bool:
    return bool(row.get("latency_min_cycles") != row.get("latency_max_cycles"))


def estimate_notes(sweep: pd.DataFrame, groups: Iterable[Group]) -> list[str]:
    names = dict.fromkeys(name for group in groups for name in group.technologies)
    return precision.statements(sweep, [name for name in names if precision.digits(sweep, [name])])


def caption_of(sweep: pd.DataFrame, text: str) -> str:
    return f"{sweep.attrs.get('name') or 'Sweep'}: {text}"


def front_table(sweep: pd.DataFrame, group: Group) -> Table:
    """The user's own designs are in it wherever they stand."""
    points = group.points[(group.points["standing"] == FRONT) | group.points[OWN]]
    rows = records(points.sort_values(group.x, kind="stable"), points.columns)
    digits = precision.digits(sweep, group.technologies)

    def name(row: Row) -> Cell:
        marks = " †" * varies(row) + " ‡" * (row["standing"] != FRONT)
        return Cell(row["design"] + marks, is_bold=row[OWN])

    notes = {
        VARIES: any(map(varies, rows)),
        "Bold: an imported design.": points[OWN].any(),
        "‡ Not on the front.": (points["standing"] != FRONT).any(),
    }
    return Table(
        caption_of(sweep, f"the Pareto front of {group.title}"),
        [Column("Design", is_text=True), *map(column_of, group.headline)],
        [[name(row), *(figure_of(row, of, digits) for of in group.headline)] for row in rows],
        notes=[note for note in notes if notes[note]] + estimate_notes(sweep, [group]),
    )


def _winner_rows(
    sweep: pd.DataFrame, peers: Sequence[Group]
) -> Iterable[tuple[str, str, list[Cell]]]:
    """For each choice and each design that wins it somewhere: how far behind it is elsewhere."""
    identity = ["arch", *fields.parameters(sweep), "multipliers"]
    standings: dict[str, list[dict[Any, float]]] = {}
    winners: dict[str, dict[Any, str]] = {}
    for index, group in enumerate(peers):
        rows = group.rows[group.rows["standing"] != EXCLUDED]
        designs = [tuple(row.items()) for row in records(rows, identity)]
        for choice, score in scores(rows, group.objectives).items():
            known = standings.setdefault(choice, [{} for _ in peers])
            known[index] = {d: s for d, s in zip(designs, score, strict=True) if np.isfinite(s)}
            for design, row, picks in zip(designs, rows.index, rows["picks"], strict=True):
                if choice in picks:
                    winners.setdefault(choice, {}).setdefault(design, group.points["design"][row])

    def behind(design: Any, scores: Mapping[Any, float]) -> Cell:
        if design not in scores:
            return NOTHING
        least = min(scores.values())
        if scores[design] == least:
            return Cell("best", 0, is_bold=True)
        share = (scores[design] - least) / abs(least) if least else np.inf
        return Cell(fields.format_share(share), share)

    for choice, designs_won in winners.items():
        for design, name in designs_won.items():
            yield choice, name, [behind(design, known) for known in standings[choice]]


def technology_table(sweep: pd.DataFrame, groups: Sequence[Group]) -> Table | None:
    """None, unless some designs were evaluated in several technologies."""
    jobs: dict[str, list[Group]] = {}
    for group in groups:
        if "technology" in group.values:
            values = {name: value for name, value in group.values.items() if name != "technology"}
            jobs.setdefault(fields.name_of(values), []).append(group)
    jobs = {job: peers for job, peers in jobs.items() if len(peers) > 1}
    technologies = list(dict.fromkeys(g.technologies[0] for peers in jobs.values() for g in peers))
    body = []
    for job, peers in jobs.items():
        for choice, name, cells in _winner_rows(sweep, peers):
            known = {group.technologies[0]: cell for group, cell in zip(peers, cells, strict=True)}
            keys = [Cell(f"{job}: {choice}" if len(jobs) > 1 else choice), Cell(name)]
            body.append(keys + [known.get(technology, NOTHING) for technology in technologies])
    if not body:
        return None
    return Table(
        caption_of(sweep, "the best designs of each technology"),
        [
            Column("Choice", is_text=True),
            Column("Design", is_text=True),
            *map(Column, technologies),
        ],
        body,
        keys=2,
        notes=[
            "A percentage is how far a design is behind the best of that technology. A dash: it "
            "was not evaluated there, or is outside the constraints."
        ],
    )


def best_by_technology(
    frame: pd.DataFrame,
    *,
    objectives: Objectives | None = None,
    constraints: Constraints | None = None,
) -> Table:
    """Each technology's best designs, and how far each is behind the best in the others."""
    result = technology_table(frame, split(frame, goals_of(frame, objectives, None, constraints)))
    if result is None:
        raise BadInput("no group of designs has a front in each of several technologies")
    return result
