"""The plots and fronts as files for a paper."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import altair as alt
import pandas as pd
import vl_convert

from gfsim import breakdown, files, fronts, plots, tables
from gfsim.groups import Group

VEGA_LITE = ".".join(alt.VEGALITE_VERSION.split(".")[:2])

_PNG_SCALE = 2
_LONGEST_STEM = 80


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


def _save(plot: plots.Plot, stem: Path) -> None:
    # Drawing is the slow step, so it is done once for both formats.
    spec = plots.styled(plot).to_dict(validate=False)
    drawing = vl_convert.vegalite_to_svg(spec, vl_version=VEGA_LITE)
    files.replace(stem.with_suffix(".pdf"), vl_convert.svg_to_pdf(drawing))
    files.replace(stem.with_suffix(".png"), vl_convert.svg_to_png(drawing, scale=_PNG_SCALE))


def write(
    folder: Path, sweep: pd.DataFrame, groups: list[Group], shares: list[list[breakdown.Row]]
) -> None:
    archs = plots.architectures(groups)
    objectives = fronts.objectives_of(sweep)
    for group, stem, blocks in zip(groups, _stems(groups), shares, strict=True):
        figures: dict[str, plots.Plot] = {"pareto": plots.pareto_chart(group, archs)}
        if group.digit_measures:
            figures["digit-size"] = plots.digit_size_chart(group, archs)
        if blocks:
            figures["area"] = plots.area_chart(blocks)
        for kind, plot in figures.items():
            _save(plot.properties(title=group.caption), folder / "figures" / f"{stem}-{kind}")

        caption = f"{sweep.attrs['name'] or 'Sweep'}: the Pareto front of {group.title}"
        for suffix, table in (("tex", tables.latex), ("md", tables.markdown)):
            files.replace(folder / "tables" / f"{stem}.{suffix}", table(group, caption, objectives))
