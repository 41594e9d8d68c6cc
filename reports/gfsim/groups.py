"""Splits a sweep into its groups, and marks in each what a reader should see first."""

import shlex
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import starmap
from pathlib import PurePath
from typing import Any

import numpy as np
import numpy.typing as npt
import pandas as pd

from gfsim import fields, fronts
from gfsim.expressions import with_expressions
from gfsim.goals import Goals

# Where a point stands; the plots draw each in its own way.
FRONT, DOMINATED, EXCLUDED, QUOTED = "front", "dominated", "excluded", "quoted"
# Whether a design is imported; its series and label in a plot; whether it is on its series' own
# front. No parameter or metric can have these names.
OWN, SERIES, LABEL, LEADS = "@own", "@series", "@label", "@leads"
# The range of a latency that was the same for all operands that were run.
NO_RANGE = "none seen"

_DEFAULT_TECHNOLOGY = "sky130"
_PLATFORM_DEFAULTS = {"bus.protocol": "none", "bus.width": 32, "bus.latency": 0, "instances": 1}


@dataclass
class Group:
    """Designs that do the same job, and so share a front."""

    #: What sets it apart, such as {"op": "mul", "m": 163, "technology": "sky130"}.
    values: dict[str, Any]
    #: All of its `ok` points, with `standing`, `picks` (a list) and OWN.
    rows: pd.DataFrame
    #: Those that are drawn, in sweep order, also with `design` (a short name), `arguments`,
    #: `command`, `best_at_digit` and `latency_range`, and with `picks` as text. No column is empty.
    points: pd.DataFrame
    x: str
    y: str
    #: What its front is found by, with the direction of each.
    objectives: dict[str, str]
    #: The user's own measures.
    metrics: list[str]

    @property
    def keys(self) -> list[str]:
        return list(starmap(fields.key_text, self.values.items()))

    @property
    def count(self) -> int:
        return len(self.rows)

    @property
    def technologies(self) -> list[str]:
        return list(self.rows["technology"].unique()) if "technology" in self.rows else []

    @property
    def title(self) -> str:
        return " · ".join(self.keys) or "All designs"

    @property
    def archs(self) -> list[str]:
        return list(self.points["arch"].unique())

    @property
    def caption(self) -> str:
        if len(self.points) == self.count:
            return self.title
        return f"{self.title} (thinned to {len(self.points):,} of {self.count:,} designs)"

    @property
    def front(self) -> pd.DataFrame:
        return self.points[self.points["standing"] == FRONT].sort_values(self.x, kind="stable")

    @property
    def headline(self) -> list[str]:
        """The measures that describe a design in brief."""
        names = [
            _first(self.points, fields.AREA),
            "latency_cycles",
            _first(self.points, fields.PATH),
            _first(self.points, fields.TIME),
            "area_time",
            "energy_pj",
        ]
        return fields.present(
            self.points, [*names, self.x, self.y, *self.objectives, *self.metrics]
        )

    @property
    def digit_measures(self) -> list[str]:
        """What to plot against the digit size; nothing, unless that varies."""
        if "d" not in self.points or self.points["d"].nunique() < 2:
            return []
        area, path = _first(self.points, fields.AREA), _first(self.points, fields.PATH)
        return fields.present(self.points, ["latency_cycles", area, path])


def _first(frame: pd.DataFrame, names: tuple[str, ...]) -> str:
    return next(iter(fields.present(frame, names)), names[0])


def _axes(rows: pd.DataFrame, objectives: Iterable[str]) -> list[str]:
    usual = [_first(rows, fields.AREA), _first(rows, fields.TIME), *fields.measures()]
    return fields.present(rows, [*objectives, *usual])[:2]


def _pick_title(name: str, direction: str) -> str:
    if direction == "min" and name in (*fields.AREA, *fields.TIME):
        return "smallest" if name in fields.AREA else "fastest"
    return ("greatest " if direction == "max" else "least ") + fields.printable(name)


def costs_of(rows: pd.DataFrame, objectives: Mapping[str, str]) -> npt.NDArray[np.float64]:
    """A group has no column for an objective that all of its designs lack."""
    return fronts.costs(rows.reindex(columns=list(objectives)), objectives)


def scores(rows: pd.DataFrame, objectives: Mapping[str, str]) -> dict[str, npt.NDArray[np.float64]]:
    """What a design can be the best in, by having the least: each objective, then their product."""
    costs = costs_of(rows, objectives)
    named = dict(zip(starmap(_pick_title, objectives.items()), costs.T, strict=True))
    if len(objectives) > 1:
        title = "best area × time" if named.keys() == {"smallest", "fastest"} else "best balance"
        is_maximised = [direction == "max" for direction in objectives.values()]
        with np.errstate(all="ignore"):
            named[title] = np.where(is_maximised, -1 / costs, costs).prod(axis=1)
    return named


def _picks(rows: pd.DataFrame, objectives: Mapping[str, str]) -> list[list[str]]:
    """For each row, what it is the best of the front in."""
    picks = [list[str]() for _ in range(len(rows))]
    front = np.flatnonzero((rows["standing"] == FRONT).to_numpy())
    if len(front):
        costs = costs_of(rows.iloc[front], objectives)
        for title, score in scores(rows.iloc[front], objectives).items():
            picks[front[np.lexsort((*costs.T[::-1], score))[0]]].append(title)
    return picks


def _mark(rows: pd.DataFrame, objectives: Mapping[str, str]) -> None:
    """Adds `picks`, OWN and `best_at_digit`."""
    rows["picks"] = pd.Series(_picks(rows, objectives), rows.index)
    rows[OWN] = rows[fields.DESIGN_FILE].notna() if fields.DESIGN_FILE in rows else False
    rows["best_at_digit"] = False
    area_and_time = fields.present(rows, [_first(rows, fields.AREA), _first(rows, fields.TIME)])
    if "d" in rows and len(area_and_time) == 2:
        product = fronts.numbers(rows, area_and_time).prod(axis=1)
        ranked = rows[["arch", "d"]].iloc[np.argsort(product, kind="stable")]
        rows["best_at_digit"] = ~ranked.duplicated() & ranked["d"].notna()


def _thinned(rows: pd.DataFrame, axes: list[str], limit: int) -> pd.DataFrame:
    """Keeps the front and the user's own, and of the rest one point per architecture in each cell
    of the finest grid that leaves at most `limit`. Unlike a sample, that keeps the outliers."""
    needed = (rows["standing"] == FRONT) | rows[OWN]
    rest = rows[~needed].sort_values("best_at_digit", ascending=False, kind="stable")
    if len(rest) <= limit:
        return rows
    place = np.log(np.nan_to_num(fronts.numbers(rest, axes)).clip(min=1e-9))
    place = (place - place.min(axis=0)) / (np.ptp(place, axis=0) + 1e-9)
    arch = pd.factorize(rest["arch"])[0]
    side = 512
    while True:
        column, row = (place * side).astype(int).T
        firsts = np.unique((arch * side + column) * side + row, return_index=True)[1]
        if len(firsts) <= limit or side == 1:
            return rows[needed | rows.index.isin(rest.index[firsts])]
        side = side * 3 // 4


def records(rows: pd.DataFrame, names: Iterable[str]) -> list[dict[str, Any]]:
    """Each row's values by name, without those that are missing."""
    columns = {name: rows[name].tolist() for name in fields.present(rows, names)}
    return [
        {
            name: value
            for name, value in zip(columns, row, strict=True)
            if pd.notna(value) is not False
        }
        for row in zip(*columns.values(), strict=True)
    ]


def shown_path(path: str) -> str:
    """A report is passed on to others, and must not show how its author's disk is laid out."""
    return PurePath(path).name if PurePath(path).is_absolute() else path


def name_designs(rows: pd.DataFrame, sweep: pd.DataFrame) -> tuple[list[str], list[str]]:
    """Short names, with just the parameters that tell designs apart, and full argument lists."""
    designs, typed = [], []
    seen: dict[tuple[str, str], set[str]] = {}
    columns = ["arch", "op", fields.DESIGN_FILE, *fields.parameters(sweep), "multipliers"]
    for params in records(rows, columns):
        arch = params.pop("arch")
        typed.append(shlex.quote(shown_path(params.pop(fields.DESIGN_FILE, arch))))
        # `multipliers` is a parameter of a curve processor, and a result of other designs.
        if params.pop("op", None) != "scalar_mul":
            params.pop("multipliers", None)
        designs.append((arch, params))
    for arch, name in {(arch, name) for arch, params in designs for name in params}:
        seen[arch, name] = {str(params.get(name)) for own, params in designs if own == arch}

    names, arguments = [], []
    for (arch, params), first_word in zip(designs, typed, strict=True):
        words = {name: f"{name}={fields.format_parameter(params[name])}" for name in params}
        telling = (words[name] for name in words if name == "d" or len(seen[arch, name]) > 1)
        needed = (words[name] for name in words if params[name] != _PLATFORM_DEFAULTS.get(name))
        names.append(fields.printable(" ".join([arch, *telling])))
        arguments.append(fields.printable(" ".join([first_word, *needed])))
    return names, arguments


def _latency_range(point: Mapping[str, Any]) -> str:
    least, most = point.get("latency_min_cycles"), point.get("latency_max_cycles")
    if least == most:
        return NO_RANGE
    return f"{fields.format_number(least)} to {fields.format_number(most)} cycles"


def _command(point: Mapping[str, Any], settings: Mapping[Hashable, Any]) -> str:
    """The command that gives a point's figures again."""
    words = ["gfsim", "run", point["arguments"]]
    name = point.get("technology", _DEFAULT_TECHNOLOGY)
    technology = shown_path(settings.get("technologies", {}).get(name, name))
    if technology not in ("", _DEFAULT_TECHNOLOGY):
        words += ["--tech", shlex.quote(technology)]
    energy = "energy_pj" in point
    if energy:
        words.append("--energy")
    # Only energy, and a latency that the data decides, depend on the operands.
    if energy or _latency_range(point) != NO_RANGE:
        given = (key for key in ("vectors", "seed") if settings.get(key) is not None)
        words += [f"--{key} {settings[key]}" for key in given]
    return " ".join(words)


def _make_group(
    rows: pd.DataFrame, keys: pd.DataFrame, sweep: pd.DataFrame, goals: Goals, limit: int
) -> Group:
    rows = rows.dropna(axis="columns", how="all").copy()
    objectives = fronts.objectives_for(rows, goals)
    x, y = _axes(rows, objectives)
    _mark(rows, objectives)
    drawn = _thinned(rows, [x, y], limit)
    names, arguments = name_designs(drawn, sweep)
    points = drawn.dropna(axis="columns", how="all").assign(design=names, arguments=arguments)
    deciding = ["arguments", "technology", "energy_pj", "latency_min_cycles", "latency_max_cycles"]
    points["picks"] = points["picks"].map(", ".join)
    details = records(points, deciding)
    points["command"] = [_command(point, sweep.attrs) for point in details]
    points["latency_range"] = [_latency_range(point) for point in details]
    if "technology" in points and points["technology"].nunique() > 1:
        points["design"] += " on " + points["technology"].map(fields.printable)
    (values,) = records(keys.loc[rows.index[:1]], keys.columns) or [{}]
    return Group(values, rows, points, x, y, objectives, list(sweep.attrs.get("metrics", {})))


def _with_namesakes_apart(rows: pd.DataFrame) -> pd.DataFrame:
    """Imported designs that share a name, as two revisions do, go by their files."""
    if fields.DESIGN_FILE not in rows:
        return rows
    files = rows[fields.DESIGN_FILE].fillna("")
    is_shared = files.groupby(rows["arch"]).transform("nunique").gt(1) & files.ne("")
    return rows.assign(arch=rows["arch"].mask(is_shared, files[is_shared].map(shown_path)))


def split(
    sweep: pd.DataFrame, goals: Goals, limit: int | None = 20_000, among: fronts.Mask | None = None
) -> list[Group]:
    """The groups that have a working design, with `limit` dominated points between them. A point's
    index is its row number in the sweep."""
    fronts.require_columns(sweep, ["arch"])
    sweep = with_expressions(sweep, goals.measures)
    rows = sweep.reset_index(drop=True)
    # pandas copies attrs in every operation.
    rows.attrs = {}
    rows = _with_namesakes_apart(rows if among is None else rows[among])
    standings = [fronts.is_on_front(rows, goals), fronts.is_eligible(rows, goals)]
    rows = rows.assign(standing=np.select(standings, [FRONT, DOMINATED], EXCLUDED))
    rows = rows[fronts.is_ok(rows)]
    keys = fronts.group_keys(rows, goals.group_by)
    grouped = rows.dropna(axis="columns", how="all").groupby(fronts.group_numbers(keys))
    each = len(rows) if limit is None or len(rows) <= limit else limit // grouped.ngroups
    return [_make_group(members, keys, sweep, goals, each) for _, members in grouped]
