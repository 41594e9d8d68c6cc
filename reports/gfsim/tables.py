"""A table for a paper, which LaTeX, Markdown and the report each print in their own way."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from gfsim import fields


class Column(NamedTuple):
    label: str
    unit: str = ""
    #: A heading that it shares with its neighbours.
    span: str = ""
    is_text: bool = False

    @property
    def title(self) -> str:
        title = f"{self.label} ({self.unit})" if self.unit else self.label
        return f"{self.span}: {title}" if self.span else title


class Cell(NamedTuple):
    text: str
    #: The figure before it was rounded.
    value: float | None = None
    is_bold: bool = False


NOTHING = Cell("\N{EN DASH}", float("nan"))


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", fields.one_line(text))


@dataclass
class Table:
    caption: str
    columns: list[Column]
    rows: list[list[Cell]]
    #: So many columns say what a row is. Each part of a table that is split repeats them.
    keys: int = 1
    notes: list[str] = field(default_factory=list)

    def to_latex(self) -> str:
        """Floats for pdfLaTeX with booktabs; several, if one would not fit a page."""
        from gfsim import latex

        return latex.floats(self)

    def to_markdown(self) -> str:
        def line(cells: Iterable[Cell]) -> str:
            texts = (("**%s**" if c.is_bold else "%s") % _markdown_text(c.text) for c in cells)
            return "| " + " | ".join(texts) + " |"

        lines = [
            f"### {_markdown_text(self.caption)}",
            "",
            line(Cell(column.title) for column in self.columns),
            "|" + "".join("---|" if column.is_text else "--:|" for column in self.columns),
            *map(line, self.rows),
            *(["", _markdown_text(" ".join(self.notes))] if self.notes else []),
        ]
        return "\n".join(lines) + "\n"

    def to_frame(self) -> pd.DataFrame:
        """With the figures unrounded."""
        rows = [[c.text if c.value is None else c.value for c in row] for row in self.rows]
        return pd.DataFrame(rows, columns=[column.title for column in self.columns])

    def _repr_markdown_(self) -> str:
        return self.to_markdown()

    def __str__(self) -> str:
        return self.to_markdown()
