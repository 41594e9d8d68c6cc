"""Recognises the tables and figures of gfsim 0.1.0, which have no mark."""

import re
from collections.abc import Callable
from pathlib import Path

_TITLE = rb".*: the Pareto front of (.*)"
_TABLES = {
    ".tex": rb"% Needs \\usepackage\{booktabs\}\.\n\\begin\{table\}\n  \\centering\n  \\caption\{"
    + _TITLE,
    ".md": rb"### " + _TITLE + rb"\n\n\| Design \|",
}
# How the plotting library begins each format.
_FIGURES = {
    ".pdf": rb"%PDF-1\.7\n%\x80{4}\n\n\d+ 0 obj\n<<\n  /Type /Catalog\n",
    ".png": rb"(?s)\x89PNG.{33}pHYs.{17}IDAT",
}
_LONGEST_STEM = 80

Reader = Callable[[Path], bytes]


def _is_table(path: Path, head: Reader) -> bool:
    """A table is named after the title in its caption, with a number if that name was taken."""
    caption = re.match(_TABLES[path.suffix], head(path))
    if not caption:
        return False
    title = caption[1].decode(errors="replace").lower().replace("=", "")
    if path.suffix == ".tex":
        title = re.sub(r"\\[a-z]+|\^2", " ", title)
    stem = "-".join(re.findall(r"[a-z0-9]+", title))[:_LONGEST_STEM] or "group"
    return re.fullmatch(rf"{stem}(-\d+)*", path.stem) is not None


def is_ours(path: Path, head: Reader) -> bool:
    if path.suffix in _TABLES:
        return _is_table(path, head)
    # A figure could be anyone's plot from the same library, so its group's table must vouch for it.
    name = re.fullmatch(r"(.+)-(pareto|digit-size|area)\.(pdf|png)", path.name)
    if not name or not re.match(_FIGURES[path.suffix], head(path)):
        return False
    tables = path.parent.with_name("tables")
    return any(_is_table(tables / (name[1] + suffix), head) for suffix in _TABLES)
