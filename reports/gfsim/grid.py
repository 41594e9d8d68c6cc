"""The table that papers print: architectures against parameters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from gfsim import design_tables, fields, fronts, precision
from gfsim.design_tables import Row
from gfsim.errors import BadInput
from gfsim.expressions import with_expressions
from gfsim.goals import Constraints, Names, Objectives, goals_of, read_names
from gfsim.groups import EXCLUDED, Group, records, scores, split
from gfsim.tables import NOTHING, Cell, Column, Table

_MOST_CELLS = 100_000

#: Names with their values.
Place = frozenset[tuple[str, Any]]


def _place(row: Row, names: Sequence[str]) -> Place:
    return frozenset((name, row[name]) for name in names if name in row)


def _ranked(groups: Sequence[Group], names: list[str]) -> list[Row]:
    """The designs that meet the constraints, the best in their objectives' product first."""
    parts: list[tuple[float, Row]] = []
    for group in groups:
        rows = group.rows[group.rows["standing"] != EXCLUDED]
        score = list(scores(rows, group.objectives).values())[-1]
        parts += zip(np.nan_to_num(score, nan=np.inf), records(rows, names), strict=True)
    return [row for _, row in sorted(parts, key=lambda part: part[0])]


def _headings(designs: list[Row], names: list[str], frame: pd.DataFrame) -> list[Row]:
    """The combinations of values that occur: numbers rising, and texts as the frame has them. One
    that lacks a key is left out if it is part of another."""
    found = {_place(row, names) for row in designs}
    fullest = [p for p in found if len(p) == len(names) or not any(p < other for other in found)]
    orders = {}
    for name in names:
        values = frame[name].dropna().unique().tolist()
        is_text = any(isinstance(value, str) for value in values)
        orders[name] = {value: n for n, value in enumerate(values if is_text else sorted(values))}
    headings = [{name: dict(p)[name] for name in names if name in dict(p)} for p in fullest]
    return sorted(headings, key=lambda at: [orders[n].get(at.get(n), np.inf) for n in names])


def _winners(designs: list[Row], names: list[str], places: list[Row]) -> list[Row]:
    """The first design for each place, or nothing. One without a key, such as T in a polynomial
    basis, stands in every place that agrees with the rest."""
    ranks: dict[Place, int] = {}
    for rank, design in enumerate(designs):
        ranks.setdefault(_place(design, names), rank)
    shapes = {tuple(sorted(dict(place))) for place in ranks}
    nothing = len(designs)
    firsts = (min(ranks.get(_place(at, shape), nothing) for shape in shapes) for at in places)
    return [{} if rank == nothing else designs[rank] for rank in firsts]


def _with_best_in_bold(cells: list[Cell], places: list[Row], direction: str) -> list[Cell]:
    """Of those whose places differ only in the architecture."""
    contests: dict[Place, list[int]] = {}
    for index, at in enumerate(places):
        if cells[index] is not NOTHING:
            contests.setdefault(_place(at, [n for n in at if n != "arch"]), []).append(index)
    marked = list(cells)
    for members in contests.values():
        best = (max if direction == "max" else min)(members, key=lambda i: cells[i].value or 0)
        for index in members if len(members) > 1 else ():
            marked[index] = cells[index]._replace(is_bold=cells[index].text == cells[best].text)
    return marked


def _sides(groups: list[Group], rows: list[str], columns: list[str]) -> tuple[list[str], list[str]]:
    if twice := set(rows) & set(columns):
        raise BadInput(f"{min(twice)} cannot make both the rows and the columns")
    if "arch" not in rows + columns:
        rows, columns = (rows, ["arch"]) if rows and not columns else ([*rows, "arch"], columns)
    # Designs of different groups do different jobs, and must not compete for a place.
    apart = fields.differing(group.values for group in groups)
    return [name for name in apart if name not in rows + columns] + rows, columns


def _usual_figures(groups: list[Group], keys: list[str], is_wide: bool) -> list[str]:
    names = ["d"] * any("d" in group.rows for group in groups)
    names += [name for g in groups for name in (g.objectives if is_wide else g.headline)]
    return [name for name in dict.fromkeys(names) if name not in keys]


def _key_cell(value: Any) -> Cell:
    if value is None:
        return NOTHING
    text = fields.format_parameter(value)
    return Cell(text) if isinstance(value, str | bool) else Cell(text.removesuffix(".0"), value)


def _figure_cells(
    frame: pd.DataFrame, groups: list[Group], name: str, winners: list[Row], places: list[Row]
) -> list[Cell]:
    technologies = {technology for group in groups for technology in group.technologies}
    digits = {technology: precision.digits(frame, [technology]) for technology in technologies}
    cells = [
        design_tables.figure_of(design, name, digits.get(design.get("technology", ""), {}))
        for design in winners
    ]
    direction = next((g.objectives[name] for g in groups if name in g.objectives), None)
    return _with_best_in_bold(cells, places, direction) if direction else cells


def table(
    frame: pd.DataFrame,
    rows: Names | None = None,
    columns: Names | None = None,
    show: Names | None = None,
    *,
    objectives: Objectives | None = None,
    constraints: Constraints | None = None,
) -> Table:
    """`rows` and `columns` name parameters, and `show` the figures.

    Architectures go across if only `rows` is given, and otherwise down. Where several designs fall
    in one place, that with the best product of the objectives stands there.
    """
    down, across, figures = (
        read_names([] if names is None else names, "rows, columns and show")
        for names in (rows, columns, show)
    )
    frame = with_expressions(frame, figures)
    fronts.require_columns(frame, down + across + figures)
    groups = split(frame, goals_of(frame, objectives, None, constraints))
    if not groups:
        raise BadInput("there is nothing to tabulate: no design has results")
    down, across = _sides(groups, down, across)
    figures = figures or _usual_figures(groups, down + across, is_wide=bool(across))

    marks = ["technology", "latency_min_cycles", "latency_max_cycles"]
    designs = _ranked(groups, down + across + figures + marks)
    lines, blocks = _headings(designs, down, frame), _headings(designs, across, frame)
    if len(lines) * len(blocks) * len(figures) > _MOST_CELLS:
        raise BadInput(f"the table would have over {_MOST_CELLS:,} cells; choose fewer designs")
    places: list[Row] = [{**line, **block} for line in lines for block in blocks]
    winners = _winners(designs, down + across, places)
    by_figure = [_figure_cells(frame, groups, name, winners, places) for name in figures]
    by_figure[-1] = [
        cell._replace(text=cell.text + "†" * design_tables.varies(design))
        for cell, design in zip(by_figure[-1], winners, strict=True)
    ]
    entries = zip(*by_figure, strict=True)
    body = [
        [_key_cell(line.get(name)) for name in down]
        + [cell for _ in blocks for cell in next(entries)]
        for line in lines
    ]

    goals = ", or of ".join(dict.fromkeys(" and ".join(group.objectives) for group in groups))
    notes = {
        f"Each entry is the variant with the best product of {goals}.": (
            len({id(design) for design in winners if design}) < len(designs)
        ),
        "Bold: the best architecture.": any(cell.is_bold for row in body for cell in row),
        design_tables.VARIES: any(map(design_tables.varies, winners)),
    }
    shared = [key for key in groups[0].keys if all(key in group.keys for group in groups)]
    is_number = pd.api.types.is_numeric_dtype
    return Table(
        design_tables.caption_of(frame, " · ".join(shared) or "the best designs"),
        [Column(name, is_text=not is_number(frame[name])) for name in down]
        + [design_tables.column_of(name, fields.name_of(at)) for at in blocks for name in figures],
        body,
        keys=len(down),
        notes=[note for note in notes if notes[note]] + design_tables.estimate_notes(frame, groups),
    )
