"""The cells of `gfsim compare`, gathered into the tables that the papers print."""

import json
from collections import Counter
from dataclasses import dataclass
from typing import Any

from gfsim.tables import NOTHING, Cell, Column, Table

VERDICTS = {
    "match": "gfsim measures the printed value",
    "differs": "gfsim measures another value, and the note says why",
    "estimate": "printed for another technology",
    "quoted": "cannot be reproduced, and the note says why",
    "unexplained": "gfsim measures another value, for no known reason",
}
_DIFFERENT = ("differs", "unexplained")

#: An object of compare.json.
Compared = dict[str, Any]


def _text(value: object, digits: int = 7) -> str:
    """A value may be of any JSON type."""
    if isinstance(value, int | float) and not isinstance(value, bool):
        rounded = float(f"{value:.{digits}g}") if isinstance(value, float) or digits < 7 else value
        return f"{rounded:,.15g}"
    if isinstance(value, list):
        return ", ".join(map(str, value))
    return value or "" if value is None or isinstance(value, str) else json.dumps(value)


def printed(cell: Compared) -> str:
    """A fraction keeps its digits as they were written, and a formula has its value."""
    value = cell.get("printed")
    text = _text(value) if type(value) is int else cell.get("printed_text") or _text(value)
    if cell.get("formula_value") is not None:
        return f"{text} = {_text(cell['formula_value'])}"
    return text


def ours(cell: Compared) -> str:
    return _text(cell.get("ours"), 3 if cell["verdict"] == "estimate" else 7)


@dataclass
class PrintedTable:
    paper: str
    name: str
    cells: list[Compared]

    @property
    def heading(self) -> str:
        return ": ".join(filter(None, [self.name, self.cells[0].get("title")])) or "Cells"

    @property
    def placed(self) -> list[Compared]:
        return [cell for cell in self.cells if cell.get("row") and cell.get("column")]

    @property
    def loose(self) -> list[Compared]:
        return [cell for cell in self.cells if not (cell.get("row") and cell.get("column"))]

    def headings(self, side: str) -> list[str]:
        """Of the side "row" or "column", in the paper's order."""
        cells = sorted(self.placed, key=lambda cell: cell[f"{side}_number"])
        return list(dict.fromkeys(cell[side] for cell in cells))

    @property
    def grid(self) -> dict[str, list[list[Compared]]]:
        """By row and then column: the cells that are printed there."""
        columns = self.headings("column")
        grid = {row: [list[Compared]() for _ in columns] for row in self.headings("row")}
        for cell in self.placed:
            grid[cell["row"]][columns.index(cell["column"])].append(cell)
        return grid

    @property
    def notes(self) -> dict[str, set[str]]:
        """Each note of the grid once, with the verdicts of the cells that have it."""
        notes: dict[str, set[str]] = {}
        for cell in (c for row in self.grid.values() for place in row for c in place):
            if cell.get("note"):
                notes.setdefault(cell["note"], set()).add(cell["verdict"])
        return notes

    def for_a_paper(self) -> list[Table]:
        def pair(cells: list[Compared]) -> list[Cell]:
            measured = [ours(c) + "†" * (c["verdict"] == "estimate") for c in cells if ours(c)]
            differs = any(cell["verdict"] in _DIFFERENT for cell in cells)
            theirs = Cell(" / ".join(map(printed, cells)))
            if not cells:
                return [theirs, theirs]
            return [theirs, Cell(" / ".join(measured), is_bold=differs) if measured else NOTHING]

        def table(spans: list[str], rows: dict[str, list[list[Compared]]], suffix: str) -> Table:
            verdicts = {cell["verdict"] for row in rows.values() for at in row for cell in at}
            notes = {
                "Bold: ours differs.": verdicts.intersection(_DIFFERENT),
                "† For another technology or unit: only the order and the ratios compare.": (
                    "estimate" in verdicts
                ),
                "A dash: it cannot be measured.": "quoted" in verdicts,
            }
            pairs = (Column(side, span=span) for span in spans for side in ("Printed", "Ours"))
            return Table(
                f"{self.paper}, {self.heading}{suffix}",
                [Column("", is_text=True), *pairs],
                [[Cell(name), *(c for at in row for c in pair(at))] for name, row in rows.items()],
                notes=[note for note in notes if notes[note]],
            )

        tables = [table(self.headings("column"), self.grid, "")] if self.placed else []
        if self.loose:
            rows = {cell["id"]: [[cell]] for cell in self.loose}
            tables.append(table([""], rows, " (further figures)" if self.placed else ""))
        return tables


def printed_tables(cells: list[Compared]) -> list[PrintedTable]:
    gathered: dict[tuple[str, str, str], list[Compared]] = {}
    for cell in cells:
        key = (cell["paper"], cell.get("table") or "", cell.get("title") or "")
        gathered.setdefault(key, []).append(cell)
    return [PrintedTable(paper, name, members) for (paper, name, _), members in gathered.items()]


def section(cells: list[Compared]) -> dict[str, Any]:
    """What the page shows."""
    papers: dict[str, list[PrintedTable]] = {}
    for table in printed_tables(cells):
        papers.setdefault(table.paper, []).append(table)
    findings: dict[tuple[str, str], list[Compared]] = {}
    for cell in cells:
        if cell.get("finding"):
            findings.setdefault((cell["paper"], cell["finding"]), []).append(cell)
    return {
        "verdicts": VERDICTS,
        "papers": papers,
        "findings": findings,
        "counts": Counter((cell["paper"], cell["verdict"]) for cell in cells),
    }
