"""The plots and fronts as files for a paper."""

import hashlib
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import pandas as pd

from gfsim import breakdown, drawing, files, plots, tables
from gfsim.groups import Group

_LONGEST_STEM = 80
_TABLES = {".tex": tables.latex, ".md": tables.markdown}


def _stems(groups: Sequence[Group]) -> Iterator[str]:
    """A file name for each group, of letters, digits and hyphens, whatever its title holds."""
    taken = set[str]()
    for number, group in enumerate(groups, start=1):
        words = re.findall(r"[a-z0-9]+", group.title.lower().replace("=", ""))
        stem = "-".join(words)[:_LONGEST_STEM]
        while not stem or stem in taken:
            stem = f"{stem or 'group'}-{number}"
        taken.add(stem)
        yield stem


def _digest(sweep: pd.DataFrame) -> str:
    rows = pd.util.hash_pandas_object(sweep).to_numpy().tobytes()
    return hashlib.sha256(rows + sweep.attrs["name"].encode()).hexdigest()[:16]


class PaperFiles:
    """A sweep's files in `figures/` and `tables/`. Each is marked with a digest of the results."""

    def __init__(
        self,
        folder: Path,
        sweep: pd.DataFrame,
        groups: list[Group],
        shares: list[list[breakdown.Row]],
    ) -> None:
        self._folder = folder
        self._source = _digest(sweep)
        self._tables: dict[Path, Callable[[], str]] = {}
        #: By path without a suffix: the title, and what makes the plot.
        self._figures: dict[Path, tuple[str, Callable[[], plots.Plot]]] = {}

        archs = plots.architectures(groups)
        for group, stem, blocks in zip(groups, _stems(groups), shares, strict=True):
            caption = f"{sweep.attrs['name'] or 'Sweep'}: the Pareto front of {group.title}"
            for suffix, table in _TABLES.items():
                self._tables[folder / "tables" / (stem + suffix)] = partial(table, group, caption)
            makers: dict[str, Callable[[], plots.Plot]] = {}
            makers["pareto"] = partial(plots.pareto_chart, group, archs)
            if group.digit_measures:
                makers["digit-size"] = partial(plots.digit_size_chart, group, archs)
            if blocks:
                makers["area"] = partial(plots.area_chart, blocks)
            for kind, make in makers.items():
                self._figures[folder / "figures" / f"{stem}-{kind}"] = (group.caption, make)

    def claim(self) -> None:
        images = [stem.with_suffix(suffix) for stem in self._figures for suffix in drawing.SUFFIXES]
        for path in [*self._tables, *images]:
            files.claim(path)

    def remove_stale(self) -> None:
        present = [*self._folder.glob("figures/*"), *self._folder.glob("tables/*")]
        files.remove_unless_from(self._source, present)

    def write(self) -> None:
        for path, text in self._tables.items():
            files.write(path, text(), self._source)
        with drawing.engine() as draw:
            for number, (stem, (title, make)) in enumerate(self._figures.items(), start=1):
                print(f"figure {number} of {len(self._figures)}: {stem.name}", file=sys.stderr)
                chart = plots.styled(make().properties(title=title)).to_dict(validate=False)
                for suffix, image in zip(drawing.SUFFIXES, draw(chart), strict=True):
                    files.write(stem.with_suffix(suffix), image, self._source)
