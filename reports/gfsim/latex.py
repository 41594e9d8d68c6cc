"""Lays a table out in floats that fit a page of the article class, at any of its font sizes.

Long text is wrapped. What is then too wide is split by columns, and what is too tall by rows.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby

from gfsim.latex_text import BOLD_WIDENING, breakable, escaped, lines, width_em
from gfsim.tables import Cell, Table

# In \footnotesize.
_PAGE_EM, _PAGE_LINES = 38.4, 40
_JOURNAL_COLUMN_EM = 28
_GAP_EM = 0.8
# Text is wrapped this narrow before a table is split; and this narrow if nothing else helps.
_WRAPPED_EM, _LEAST_EM = 10.5, 4.5
_HEADING_WORD_EM, _PROSE_WORD_EM = 7, 14
# LaTeX holds back only so many floats.
_FLOATS_AT_ONCE = 10


def _natural_em(table: Table, index: int) -> float:
    column = table.columns[index]
    cells = (width_em(row[index].text, is_bold=row[index].is_bold) for row in table.rows)
    words = f"{column.label} ({column.unit})".split()
    heading = min(_HEADING_WORD_EM, max(width_em(word) for word in words))
    return max(1, heading, *cells)


class _Panel:
    """Some columns of a table, of which the widest are wrapped until all fit."""

    def __init__(self, table: Table, natural_em: Sequence[float], indices: list[int]) -> None:
        self._table, self._indices = table, indices
        self._natural = [natural_em[index] for index in indices]
        self._spans = [
            (span, [place for place, _ in members])
            for span, members in groupby(enumerate(indices), lambda i: table.columns[i[1]].span)
        ]
        most = min(_PAGE_EM, max(self._natural))
        self._widths = self._narrowed(most)
        while self.width_em > _PAGE_EM and most > _LEAST_EM:
            most -= 0.5
            self._widths = self._narrowed(most)
        self.is_cramped = most < min(max(self._natural), _WRAPPED_EM)

    def _narrowed(self, most_em: float) -> list[float]:
        widths = [min(width, most_em) for width in self._natural]
        for span, places in self._spans:
            wanted = min(width_em(span), _WRAPPED_EM, most_em)
            widths[places[-1]] += max(0, wanted - self._joined_em(widths, places))
        return widths

    @staticmethod
    def _joined_em(widths: list[float], places: Sequence[int]) -> float:
        return sum(widths[place] + _GAP_EM for place in places) - _GAP_EM

    @property
    def width_em(self) -> float:
        return self._joined_em(self._widths, range(len(self._widths)))

    def _wraps(self, place: int) -> bool:
        return self._natural[place] > self._widths[place]

    def _room_em(self, place: int) -> float:
        """For wrapped text, which may be bold."""
        return self._widths[place] / BOLD_WIDENING

    def _heading_lines(self) -> list[list[str]]:
        columns = (self._table.columns[index] for index in self._indices)
        return [
            lines(column.label, width) + (lines(f"({column.unit})", width) if column.unit else [])
            for column, width in zip(columns, self._widths, strict=True)
        ]

    def _span_lines(self) -> list[list[str]]:
        return [lines(span, self._joined_em(self._widths, at) + 0.01) for span, at in self._spans]

    @property
    def heading_height(self) -> int:
        return max(map(len, self._heading_lines())) + max(map(len, self._span_lines()))

    def height(self, row: list[Cell]) -> int:
        return max(
            len(lines(row[index].text, self._room_em(place))) if self._wraps(place) else 1
            for place, index in enumerate(self._indices)
        )

    def _side(self, place: int) -> str:
        return "l" if self._table.columns[self._indices[place]].is_text else "r"

    def _heading(self) -> Iterator[str]:
        def stack(texts: list[str], side: str) -> str:
            joined = r"\\".join(map(escaped, texts))
            return (
                rf"\begin{{tabular}}[b]{{@{{}}{side}@{{}}}}{joined}\end{{tabular}}"
                if len(texts) > 1
                else joined
            )

        if any(span for span, _ in self._spans):
            spans = zip(self._spans, self._span_lines(), strict=True)
            yield (
                " & ".join(
                    rf"\multicolumn{{{len(at)}}}{{c}}{{{stack(texts, 'c')}}}"
                    for (_, at), texts in spans
                )
                + r" \\"
            )
            yield " ".join(
                rf"\cmidrule(l){{{at[0] + 1}-{at[-1] + 1}}}" for span, at in self._spans if span
            )
        yield (
            " & ".join(
                (r"\raggedleft " if self._wraps(place) and self._side(place) == "r" else "")
                + stack(texts, self._side(place))
                for place, texts in enumerate(self._heading_lines())
            )
            + self._row_end()
        )

    def _row_end(self) -> str:
        # \raggedright gives \\ another meaning.
        return r" \tabularnewline" if self._wraps(len(self._indices) - 1) else r" \\"

    def _cell(self, place: int, cell: Cell) -> str:
        wraps = self._wraps(place)
        text = breakable(cell.text, self._room_em(place)) if wraps else escaped(cell.text)
        text = rf"\textbf{{{text}}}" if cell.is_bold else text
        ragged = r"\raggedright " if self._side(place) == "l" else r"\raggedleft "
        return ragged + text if wraps else text

    def tabular(self, rows: list[list[Cell]]) -> list[str]:
        kinds = "".join(
            f"p{{{width + 0.01:.2f}em}}" if self._wraps(place) else self._side(place)
            for place, width in enumerate(self._widths)
        )
        body = (
            " & ".join(self._cell(place, row[index]) for place, index in enumerate(self._indices))
            + self._row_end()
            for row in rows
        )
        inside = [r"\toprule", *self._heading(), r"\midrule", *body, r"\bottomrule"]
        return [
            rf"\begin{{tabular}}{{@{{}}{kinds}@{{}}}}",
            *(f"  {line}" for line in inside),
            r"\end{tabular}",
        ]


def _panels(table: Table) -> list[_Panel]:
    """Columns under one heading stay together, unless they are too wide by themselves."""
    natural_em = [_natural_em(table, index) for index in range(len(table.columns))]
    keys = list(range(table.keys))

    def fits(indices: list[int]) -> bool:
        panel = _Panel(table, natural_em, keys + indices)
        return panel.width_em <= _PAGE_EM and not panel.is_cramped

    parts: list[list[int]] = []
    others = range(table.keys, len(table.columns))
    for _, members in groupby(others, lambda index: table.columns[index].span or index):
        block = list(members)
        for unit in [block] if len(block) <= 2 or fits(block) else [[index] for index in block]:
            if parts and fits(parts[-1] + unit):
                parts[-1] += unit
            else:
                parts.append(unit)
    return [_Panel(table, natural_em, keys + part) for part in parts or [[]]]


def _pages(panel: _Panel, rows: list[list[Cell]], room: int) -> list[list[list[Cell]]]:
    """Of about equal height."""
    heights = [panel.height(row) for row in rows]
    room = max(room, 1)
    even = sum(heights) / max(1, -(-sum(heights) // room))
    pages: list[list[list[Cell]]] = [[]]
    used = 0
    for row, height in zip(rows, heights, strict=True):
        if pages[-1] and (used + height > room or used >= even):
            pages.append([])
            used = 0
        pages[-1].append(row)
        used += height
    return pages


def floats(table: Table) -> str:
    note = " ".join(table.notes)
    around = 2 * len(lines(table.caption, _PAGE_EM * 0.7)) + len(lines(note, _PAGE_EM * 0.9))
    parts = [
        (panel, rows)
        for panel in _panels(table)
        for rows in _pages(panel, table.rows, _PAGE_LINES - around - panel.heading_height)
    ]
    text = [r"% Needs \usepackage{booktabs}."]
    for number, (panel, rows) in enumerate(parts, start=1):
        kind = "table*" if panel.width_em > _JOURNAL_COLUMN_EM else "table"
        caption = table.caption + (f" (part {number} of {len(parts)})" if len(parts) > 1 else "")
        inside = [
            r"\centering",
            rf"\caption{{{breakable(caption, _PROSE_WORD_EM)}}}",
            rf"\smallskip\footnotesize\setlength{{\tabcolsep}}{{{_GAP_EM / 2}em}}",
            *panel.tabular(rows),
            *([rf"\par\smallskip {breakable(note, _PROSE_WORD_EM)}"] if note else []),
        ]
        text += [rf"\begin{{{kind}}}", *(f"  {line}" for line in inside), rf"\end{{{kind}}}"]
        if number % _FLOATS_AT_ONCE == 0:
            text.append(r"\clearpage")
    return "\n".join(text) + "\n"
