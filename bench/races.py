"""gfsim beside Verilator, Yosys and OpenSTA, and beside OpenSSL and NTL, in CPU time."""

import json
import statistics
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from measure import GFSIM, PROGRAMS, ROOT, figure, measure, print_table
from verilator_peer import build_peer

DESIGNS = [
    "gnb-dl-pipo m=163 d=8",
    "gnb-dl-pipo m=409 d=13",
    "gnb-dl-pipo m=571 d=32",
    "gnb-systolic-2d m=409 d=16",
    "pb-digit-serial m=233 d=16",
    "onb2-hybrid m=233 d=59",
    "pb-karatsuba m=233",
    "ecc curve=B-233",
    "pairing m=239",
]
# Verilator needs many minutes to build the larger ones from single gates.
GATE_LEVEL_DESIGNS = DESIGNS[:2]
LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
ROUNDS = 12
ROUND_SECONDS = 0.15


def times(ratio: float) -> str:
    return f"{figure(ratio)}×"


def our_rate(design: str, engine: str, isa: str = "") -> float:
    words = [engine, str(ROUND_SECONDS), *design.split()]
    environment = {"GFSIM_ISA": isa} if isa else {}
    return float(measure(PROGRAMS / "bench_simulation", *words, environment=environment).output)


def best_rates(*sides: Callable[[], float]) -> list[float]:
    """The sides take turns. Other work on the host only slows them, so the best round counts."""
    rounds = [[side() for side in sides] for _ in range(ROUNDS)]
    return [max(rates) for rates in zip(*rounds, strict=True)]


def simulation(designs: list[str], work: Path) -> None:
    ratios: dict[str, list[float]] = {}

    def rows() -> Iterator[list[str]]:
        for design in designs:
            verilator, *ours = best_rates(
                partial(build_peer(design, work).cycles_per_second, ROUND_SECONDS),
                partial(our_rate, design, "tlm"),
                partial(our_rate, design, "tlm", "portable"),
                partial(our_rate, design, "lanes"),
            )
            ratios[design] = [rate / verilator for rate in ours]
            rates = figure(verilator / 1000), figure(ours[0] / 1000)
            yield [f"`{design}`", *rates, *map(times, ratios[design])]
        means = map(statistics.geometric_mean, zip(*ratios.values(), strict=True))
        yield ["Geometric mean", "", "", *map(times, means)]

    heading = ["Design", "Verilator, kcycles/s", "TLM model, kcycles/s", "Ratio"]
    print_table(
        f"Simulation, the best of {ROUNDS} rounds timed inside one process",
        [*heading, "Portable kernels", "Bit-sliced, lane-cycles"],
        rows(),
    )


def gate_level(designs: list[str], work: Path) -> None:
    def row(design: str) -> list[str]:
        verilator, *ours = best_rates(
            partial(build_peer(design, work, "--gates").cycles_per_second, ROUND_SECONDS),
            partial(our_rate, design, "tlm"),
            partial(our_rate, design, "lanes"),
        )
        ratios = (times(rate / verilator) for rate in ours)
        return [f"`{design}`", figure(verilator / 1000), *ratios]

    heading = ["Design", "Verilator, kcycles/s", "TLM model", "Bit-sliced, lane-cycles"]
    print_table("Simulation, against a wire for each gate", heading, map(row, designs))


def point_in_sweep(design: str) -> tuple[float, float]:
    """Seconds and megabytes. A sweep costs a circuit once for each technology, so every point has
    its own copy of one."""
    points = 100
    architecture, *settings = design.split()
    entry = {"arch": architecture, **dict(setting.split("=") for setting in settings)}
    technology = json.loads((ROOT / "configs" / "technology" / "osu018.json").read_text())
    copies = [f"copy-{number}.json" for number in range(points)]
    with tempfile.TemporaryDirectory() as folder:
        for name in copies:
            (Path(folder) / name).write_text(json.dumps(technology | {"name": name}))
        config = Path(folder) / "config.json"
        config.write_text(json.dumps({"designs": [entry], "technology": copies}))
        sweep = measure(GFSIM, "sweep", config, "--out", Path(folder) / "out", "--no-report")
    return sweep.cpu_seconds / points, sweep.peak_mb


def design_point(designs: list[str], work: Path) -> None:
    def row(design: str) -> list[str]:
        build_seconds = build_peer(design, work).build_cpu_seconds
        synthesis = measure(GFSIM, "synth", *design.split(), "--liberty", LIBERTY)
        seconds, peak_mb = point_in_sweep(design)
        ratio = (build_seconds + synthesis.cpu_seconds) / seconds
        figures = map(figure, (build_seconds, synthesis.cpu_seconds, 1000 * seconds, peak_mb))
        return [f"`{design}`", *figures, times(ratio)]

    heading = ["Design", "Verilator build, s", "Yosys and OpenSTA, s", "gfsim, ms", "gfsim, MB"]
    print_table("One checked design point", [*heading, "Ratio"], map(row, designs))


def reference() -> None:
    result = json.loads(measure(PROGRAMS / "bench_reference").output)
    rows = [
        [
            str(product["m"]),
            figure(product["gfsim_ns"]),
            times(product["speedup_over_openssl"]),
            figure(inverse["gfsim_ns"]),
            times(inverse["speedup_over_ntl"]),
        ]
        for product, inverse in zip(result["multiply"], result["invert"], strict=True)
    ]
    heading = ["m", "Product, ns", "Against OpenSSL", "Inverse, ns", "Against NTL"]
    print_table("Reference arithmetic", heading, rows)
