"""Holds `gfsim find` against exhaustive grids and against Optuna, and prints Markdown tables."""

import argparse
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

import numpy as np
import optuna
import pandas as pd
from measure import GFSIM, measure, print_table
from search_grids import GRIDS, Grid

import gfsim
from gfsim.fields import parameters

DEFAULT_POINTS = 200
NEAR_BEST = 0.01
NEAR_FRONT = 0.99
#: Optuna is stopped at so many times the points that the search took.
OPTUNA_ALLOWANCE = 3
TIMED = [
    "m=163",
    "m=233 --minimize area_ge --where time_ns<=12",
    "m=283",
    "m=283 --maximize throughput_mops/area_ge",
]


class Question(NamedTuple):
    #: Expressions to minimise.
    objectives: list[str]
    #: The most that a field may be.
    limits: dict[str, float]

    def __str__(self) -> str:
        limits = (f", {field} ≤ {limit:g}" for field, limit in self.limits.items())
        return " and ".join(self.objectives) + "".join(limits)

    def costs(self, rows: pd.DataFrame) -> np.ndarray:
        """Logarithms, which are infinite for a row that does not count."""
        numbers = rows.select_dtypes("number").astype(float)
        costs = np.log(np.array([numbers.eval(text) for text in self.objectives], dtype=float).T)
        counts = (rows["status"] == "ok").to_numpy(dtype=bool)
        for field, limit in self.limits.items():
            counts = counts & (numbers[field] <= limit).to_numpy()
        return np.where(counts[:, None], costs, np.inf)


def questions_on(rows: pd.DataFrame) -> list[Question]:
    """Limits lie at fixed shares of the front's extent, on a logarithmic scale."""
    on_fpga = rows["luts"].notna().any()
    size, time = ("luts", "time_levels") if on_fpga else ("area_ge", "time_ns")
    path = "lut_levels" if on_fpga else "cpd_ns"
    front = rows[rows["pareto"]]

    def along(field: str, share: float) -> dict[str, float]:
        least, most = front[field].min(), front[field].max()
        return {field: float(f"{least * (most / least) ** share:.3g}")}

    return [
        Question([size, time], {}),
        Question([size], along(time, 0.3)),
        Question([time], along(size, 0.5)),
        Question([f"{size}*interval_cycles*{path}"], {}),
    ]


def hypervolume(costs: np.ndarray, corner: np.ndarray) -> float:
    inside = costs[(costs < corner).all(axis=1)]
    inside = inside[np.argsort(inside[:, 0], kind="stable")]
    heights = corner[1] - np.minimum.accumulate(inside[:, 1])
    return float((np.diff(inside[:, 0], append=corner[0]) * heights).sum())


class Yardstick:
    """Judges some points by the whole grid."""

    def __init__(self, costs: np.ndarray) -> None:
        self.best = costs[:, 0].min()
        self.has_front = costs.shape[1] == 2
        if self.has_front:
            ends = costs[[np.lexsort(costs.T[::-1])[0], np.lexsort(costs.T)[0]]]
            self.corner = ends.max(axis=0) + np.log(1.1)
            self.volume = hypervolume(costs, self.corner)

    def gap(self, costs: np.ndarray) -> float:
        return float(np.exp(costs[:, 0].min() - self.best) - 1)

    def share(self, costs: np.ndarray) -> float:
        return hypervolume(costs, self.corner) / self.volume

    def is_met(self, costs: np.ndarray) -> bool:
        return self.share(costs) >= NEAR_FRONT if self.has_front else self.gap(costs) <= NEAR_BEST


def optuna_points(
    rows: pd.DataFrame, question: Question, is_met: Callable[[np.ndarray], bool], most: int
) -> tuple[int, bool]:
    """The different points that its default sampler takes, and whether it got there."""
    table = rows[rows["status"] == "ok"].reset_index(drop=True)
    keys = ["arch", *(name for name in parameters(rows) if table[name].nunique(dropna=False) > 1)]
    if table["op"][0] == "scalar_mul":
        keys.append("multipliers")
    columns = {key: pd.factorize(table[key], sort=True)[0] for key in keys}
    costs, free_costs = question.costs(table), question._replace(limits={}).costs(table)
    sampler = optuna.samplers.TPESampler(seed=1)
    study = optuna.create_study(directions=["minimize"] * costs.shape[1], sampler=sampler)
    seen: dict[int, None] = {}
    for _ in range(3 * most):
        trial, left, scope = study.ask(), np.arange(len(table)), ""
        for key, codes in columns.items():
            offered = np.unique(codes[left])
            if len(offered) > 1 and pd.api.types.is_integer_dtype(table[key]):
                share = trial.suggest_float(scope + key, 1, len(offered) + 1, log=True)
                code = offered[min(int(share), len(offered)) - 1]
            elif len(offered) > 1:
                code = trial.suggest_categorical(f"{scope}{key}{offered}", offered.tolist())
            else:
                continue
            scope += f"{code}." * (key in ("arch", "multiplier"))
            left = left[codes[left] == code]
        row = left[0]
        for field, limit in question.limits.items():
            trial.set_constraint(field, float(table[field][row] / limit - 1))
        study.tell(trial, free_costs[row].tolist())
        seen[row] = None
        if is_met(costs[list(seen)]):
            return len(seen), True
        if len(seen) == most:
            break
    return len(seen), False


class Outcome(NamedTuple):
    cells: list[str]
    is_held_out: bool
    gap: float
    share: float | None
    #: Optuna's points over ours, or at least that.
    ratio: float | None


def outcomes(number: int, grid: Grid, folder: Path, with_optuna: bool) -> Iterator[Outcome]:
    config = {"technology": grid.technology, "designs": grid.designs}
    rows = gfsim.sweep(config, folder, report=False)
    size = int((rows["status"] == "ok").sum())
    for index, question in enumerate(questions_on(rows)):
        found = gfsim.find(
            grid.keys | {"clock_gating": False},
            minimize=question.objectives,
            where=[f"{field}<={limit}" for field, limit in question.limits.items()],
            technology=grid.technology,
            points=min(DEFAULT_POINTS, size // 10),
            out=folder,
            report=False,
        )
        yardstick, costs = Yardstick(question.costs(rows)), question.costs(found.points)
        gap = yardstick.gap(costs)
        share = yardstick.share(costs) if yardstick.has_front else None
        ours = next((n for n in range(1, len(costs) + 1) if yardstick.is_met(costs[:n])), None)
        ratio, theirs = None, ""
        if ours and with_optuna:
            taken, got_there = optuna_points(
                rows, question, yardstick.is_met, OPTUNA_ALLOWANCE * ours
            )
            ratio, theirs = taken / ours, str(taken) if got_there else f"over {taken}"
        is_held_out = (number + index) % 2 == 1
        keys = " ".join(f"{key}={value}" for key, value in list(grid.keys.items())[:2])
        cells = [f"`{keys}`, {grid.technology}", f"{size:,}", str(question), "yes" * is_held_out]
        cells += [str(len(costs)), f"{gap:+.1%}", f"{share:.2%}" if share else ""]
        yield Outcome([*cells, str(ours or ""), theirs], is_held_out, gap, share, ratio)


def summary(name: str, results: list[Outcome]) -> list[str]:
    ratios = [result.ratio for result in results if result.ratio]
    return [
        name,
        f"{sum(result.gap <= NEAR_BEST for result in results)} of {len(results)}",
        f"{max(result.gap for result in results):+.1%}",
        f"{min(result.share or 1 for result in results):.2%}",
        f"{geometric_mean(ratios):.1f}, least {min(ratios):.1f}" if ratios else "",
    ]


def quality(work: Path, with_optuna: bool) -> None:
    results: list[Outcome] = []

    def rows() -> Iterator[list[str]]:
        for number, grid in enumerate(GRIDS):
            for outcome in outcomes(number, grid, work / f"grid-{number}", with_optuna):
                results.append(outcome)
                yield outcome.cells

    heading = ["Grid", "Points", "Least", "Held out", "Evaluated", "Above the best", "Hypervolume"]
    print_table("The search", [*heading, "Points to that quality", "Optuna's"], rows())
    print_table(
        "Summary",
        ["Questions", "Within 1%", "Worst", "Least hypervolume", "Optuna's points over ours"],
        [
            summary(name, [result for result in results if result.is_held_out == is_held_out])
            for name, is_held_out in (("Tuned on", False), ("Held out", True))
        ],
    )


def speed() -> None:
    runs = ((line, measure(GFSIM, "find", "op=mul", *line.split())) for line in TIMED)
    rows = (
        [f"`{line}`", f"{run.wall_seconds:.1f}", f"{run.cpu_seconds:.1f}"] for line, run in runs
    )
    print_table("gfsim find op=mul", ["Question", "Seconds", "CPU seconds"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, metavar="DIR", help="keep the grids here between runs")
    parser.add_argument("--quick", action="store_true", help="without Optuna and the timed runs")
    arguments = parser.parse_args()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    with tempfile.TemporaryDirectory() as scratch:
        quality(arguments.work or Path(scratch), not arguments.quick)
    if not arguments.quick:
        speed()


if __name__ == "__main__":
    main()
