"""A group's front as a LaTeX or Markdown table."""

import re
from collections.abc import Iterable, Sequence

from gfsim import fields
from gfsim.groups import Group

_LATEX = str.maketrans(
    {
        **{special: "\\" + special for special in "&%$#_{}"},
        # A row that starts with [ or * would be read as an argument of the \\ before it.
        **{special: "{" + special + "}" for special in "[]*"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "×": r"$\times$",
        "·": r"$\cdot$",
        "µ": r"$\mu$",
        "²": "$^2$",
    }
)


def _one_line(text: str) -> str:
    return re.sub(r"[\s\x00-\x1f]+", " ", text)


def _latex_text(text: str) -> str:
    return _one_line(text).translate(_LATEX)


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", _one_line(text))


def _columns(group: Group, objectives: Sequence[str]) -> list[str]:
    return fields.present(group.points, [*group.headline, *objectives])


def _body(group: Group, columns: list[str]) -> list[list[str]]:
    return [
        [design, *map(fields.format_number, values)]
        for design, *values in group.front[["design", *columns]].itertuples(index=False)
    ]


def latex(group: Group, caption: str, objectives: Sequence[str]) -> str:
    def row(cells: Iterable[str]) -> str:
        return "    " + " & ".join(map(_latex_text, cells)) + r" \\"

    columns = _columns(group, objectives)
    heads = [fields.field(name) for name in columns]
    lines = [
        r"% Needs \usepackage{booktabs}.",
        r"\begin{table}",
        r"  \centering",
        rf"  \caption{{{_latex_text(caption)}}}",
        rf"  \begin{{tabular}}{{l{'r' * len(columns)}}}",
        r"    \toprule",
        row(["Design", *(head.label for head in heads)]),
        row(["", *(head.unit and f"({head.unit})" for head in heads)]),
        r"    \midrule",
        *map(row, _body(group, columns)),
        r"    \bottomrule",
        r"  \end{tabular}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def markdown(group: Group, caption: str, objectives: Sequence[str]) -> str:
    def row(cells: Iterable[str]) -> str:
        return "| " + " | ".join(map(_markdown_text, cells)) + " |"

    columns = _columns(group, objectives)
    lines = [
        f"### {_markdown_text(caption)}",
        "",
        row(["Design", *map(fields.title, columns)]),
        "|---|" + "--:|" * len(columns),
        *map(row, _body(group, columns)),
    ]
    return "\n".join(lines) + "\n"
