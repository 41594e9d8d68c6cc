"""The plots and tables as files for a paper."""

import hashlib
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from gfsim import (
    breakdown,
    comparison,
    design_tables,
    drawing,
    fields,
    files,
    fronts,
    grid,
    plots,
    quoted,
)
from gfsim.errors import BadInput
from gfsim.goals import goals_of
from gfsim.groups import split
from gfsim.tables import Table

_LONGEST_STEM = 80
_FORMATS = {".tex": Table.to_latex, ".md": Table.to_markdown}
_DESIGNS, _TECHNOLOGIES = "designs", "technologies"


@dataclass
class Choices:
    """What `gfsim report` was told. None is the default."""

    #: By column: the values to keep, with commas between them.
    only: Mapping[str, str] = field(default_factory=dict)
    rows: list[str] | None = None
    columns: list[str] | None = None
    show: list[str] | None = None
    series: list[str] | None = None
    label: list[str] | None = None

    @staticmethod
    def typed(options: Mapping[str, list[str] | None]) -> "Choices":
        def keys(option: str) -> list[str] | None:
            return None if options[option] is None else fields.listed(options[option] or [])

        # An expression has commas of its own, but only inside brackets.
        show = [
            n
            for text in options["show"] or []
            for n in ([text] if "(" in text else fields.listed([text]))
        ]
        only = dict(word.split("=", 1) for word in options["only"] or [])
        label = [] if keys("label") == ["none"] else keys("label")
        return Choices(only, keys("rows"), keys("columns"), show, keys("series"), label)


def _stems(titles: Iterable[str]) -> Iterator[str]:
    """A file name for each title, of letters, digits and hyphens, whatever it holds."""
    taken = {_DESIGNS, _TECHNOLOGIES}
    for number, title in enumerate(titles, start=1):
        stem = "-".join(re.findall(r"[a-z0-9]+", title.lower().replace("=", "")))[:_LONGEST_STEM]
        while not stem or stem in taken:
            stem = f"{stem or 'group'}-{number}"
        taken.add(stem)
        yield stem


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:16]


def _source(sweep: pd.DataFrame) -> str:
    rows = pd.util.hash_pandas_object(sweep).to_numpy().tobytes()
    return _digest(rows + json.dumps([sweep.attrs["name"], sweep.attrs.get("quoted")]).encode())


def remove_stale(folder: Path, sweep: pd.DataFrame) -> None:
    files.remove_unless_from(_source(sweep), [*folder.glob("figures/*"), *folder.glob("tables/*")])


def _chosen(sweep: pd.DataFrame, only: Mapping[str, str]) -> fronts.Mask:
    """As in a config, a key says nothing of a design that has no use for it."""
    fronts.require_columns(sweep, only)
    chosen = np.ones(len(sweep), dtype=bool)
    for name, text in only.items():
        known = {
            fields.format_parameter(value).lower().removesuffix(".0"): value
            for value in sweep[name].dropna().unique()
        }
        # A polynomial has commas of its own.
        wanted = [text.lower()] if text.lower() in known else fields.listed([text.lower()])
        for value in wanted or [text]:
            if value not in known:
                raise BadInput(f"no design has {name}={value}; there are: {' '.join(known)}")
        keeps = sweep[name].isna() | sweep[name].isin([known[value] for value in wanted])
        chosen &= keeps.to_numpy(dtype=bool)
    if only and not (chosen & fronts.is_ok(sweep)).any():
        raise BadInput("no working design has all of the chosen values")
    return chosen


class PaperFiles:
    """A sweep's files in `figures/` and `tables/`. Each is marked with a digest of the results."""

    def __init__(self, folder: Path, sweep: pd.DataFrame, choices: Choices) -> None:
        self._source = _source(sweep)
        fronts.require_columns(sweep, [*(choices.series or []), *(choices.label or [])])
        chosen = _chosen(sweep, choices.only)
        groups = split(sweep, goals_of(sweep), among=chosen)
        stems = list(_stems(group.title for group in groups))

        tables: dict[str, Table | None] = {
            stem: design_tables.front_table(sweep, group)
            for stem, group in zip(stems, groups, strict=True)
        }
        tables[_TECHNOLOGIES] = design_tables.technology_table(sweep, groups)
        if groups:
            layout = (choices.rows, choices.columns, choices.show)
            tables[_DESIGNS] = grid.table(sweep[chosen], *layout)
        among = " ".join(f"{name}={text}" for name, text in choices.only.items())
        self._tables: dict[Path, Callable[[], str]] = {}
        for stem, table in tables.items():
            if table is not None:
                table.notes += [f"Of the designs with {among}."] if among else []
                for suffix, text in _FORMATS.items():
                    self._tables[folder / "tables" / (stem + suffix)] = partial(text, table)

        #: By path without a suffix: the title, and what makes the plot.
        self._figures: dict[Path, tuple[str, Callable[[], plots.Plot]]] = {}
        archs = plots.architectures(groups)
        looks = plots.Looks(groups, choices.series, choices.label)
        others = quoted.read(sweep.attrs.get("quoted", []), sweep.attrs.get("metrics", {}))
        shares = breakdown.of_fronts(folder, sweep, groups)
        for group, stem, blocks in zip(groups, stems, shares, strict=True):
            makers: dict[str, Callable[[], plots.Plot]] = {}
            makers["pareto"] = partial(plots.pareto_chart, group, looks, others)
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

    def write(self) -> None:
        for path, text in self._tables.items():
            files.write(path, text(), self._source)
        with drawing.engine() as draw:
            for number, (stem, (title, make)) in enumerate(self._figures.items(), start=1):
                print(f"figure {number} of {len(self._figures)}: {stem.name}", file=sys.stderr)
                chart = plots.styled(plots.titled(make(), title)).to_dict(validate=False)
                for suffix, image in zip(drawing.SUFFIXES, draw(chart), strict=True):
                    files.write(stem.with_suffix(suffix), image, self._source)


def write_comparison(folder: Path, cells: list[comparison.Compared]) -> None:
    """A LaTeX file in `compare-tables/` for each printed table."""
    tables = comparison.printed_tables(cells)
    stems = _stems(f"{table.paper} {table.name}" for table in tables)
    paths = [folder / "compare-tables" / f"{stem}.tex" for stem in stems]
    for path in paths:
        files.claim(path)
    source = _digest(json.dumps(cells).encode())
    files.remove_unless_from(source, list(folder.glob("compare-tables/*")))
    for path, table in zip(paths, tables, strict=True):
        files.write(path, "".join(part.to_latex() for part in table.for_a_paper()), source)
