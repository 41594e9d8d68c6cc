"""A group's front as a LaTeX or Markdown table."""

import re
from collections.abc import Iterable

from gfsim import fields
from gfsim.groups import NO_RANGE, Group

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
        "†": r"$^\dagger$",
    }
)
_VARIES = "† The latency varies with the operands. The figures are means."


def _one_line(text: str) -> str:
    return " ".join(fields.printable(text).split())


def _latex_text(text: str) -> str:
    return _one_line(text).translate(_LATEX)


def _markdown_text(text: str) -> str:
    return re.sub(r"([\\`*_\[\]<>|&~$#])", r"\\\1", _one_line(text))


def _columns(group: Group) -> list[str]:
    return fields.present(group.points, [*group.headline, *group.objectives])


def _body(group: Group, columns: list[str]) -> list[list[str]]:
    rows = group.front[["design", "latency_range", *columns]].itertuples(index=False)
    return [
        [design if latencies == NO_RANGE else f"{design} †", *map(fields.format_number, values)]
        for design, latencies, *values in rows
    ]


def _varies(group: Group) -> bool:
    return bool((group.front["latency_range"] != NO_RANGE).any())


def latex(group: Group, caption: str) -> str:
    def row(cells: Iterable[str]) -> str:
        return "    " + " & ".join(map(_latex_text, cells)) + r" \\"

    columns = _columns(group)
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
        *([rf"  \par\smallskip{{\footnotesize {_latex_text(_VARIES)}}}"] if _varies(group) else []),
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def markdown(group: Group, caption: str) -> str:
    def row(cells: Iterable[str]) -> str:
        return "| " + " | ".join(map(_markdown_text, cells)) + " |"

    columns = _columns(group)
    lines = [
        f"### {_markdown_text(caption)}",
        "",
        row(["Design", *map(fields.title, columns)]),
        "|---|" + "--:|" * len(columns),
        *map(row, _body(group, columns)),
        *(["", _VARIES] if _varies(group) else []),
    ]
    return "\n".join(lines) + "\n"
