"""gfsim beside Verilator, Yosys and OpenSTA, and beside OpenSSL and NTL."""

import json
import os
import shlex
import shutil
import statistics
import tempfile
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from designs import netlist
from measure import GFSIM, PROGRAMS, ROOT, ROUNDS, figure, in_turns, measure, print_table, times
from verilator_peer import build_peer

POINT_DESIGNS = ["gnb-dl-pipo m=191 d=7", "pb-digit-serial m=409 d=8", "ecc curve=B-233"]
LIBERTY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
RUN_SECONDS = 1.0
TIMED_YOSYS = """#!/bin/bash
TIMEFORMAT=%R
{ time "$YOSYS" "$@" 2>&1; } 2>>"$LOG"
"""


def operations_per_second(*command: str | Path) -> Callable[[], float]:
    """Times a whole process, whose last argument is a count of operations. They take about
    RUN_SECONDS, or twice as long as the process's start."""

    def seconds(count: int) -> float:
        return measure(*command, str(count)).wall_seconds

    count, start = 2, seconds(1)
    wanted = max(RUN_SECONDS, 2 * start)
    while (taken := seconds(count) - start) < wanted / 2:
        count *= 8 if taken < wanted / 16 else 2
    count = max(1, round(count * wanted / taken))
    return lambda: count / seconds(count)


def simulation(designs: list[str], work: Path, verilators: list[str]) -> None:
    """This is also the ratio of clocks, or less: behind a bus, a pipeline runs partly empty."""
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        builds = {d: [pool.submit(build_peer, d, work, v) for v in verilators] for d in designs}
    ratios: list[float] = []

    def rows() -> Iterator[list[str]]:
        for design, peers in builds.items():
            ours, *theirs = in_turns(
                operations_per_second(GFSIM, "run", *shlex.split(design), "--vectors"),
                *(operations_per_second(peer.result().program) for peer in peers),
            )
            ratios.append(ours / max(theirs))
            name = design.replace(f"{work}/", "")
            yield [f"`{name}`", *map(figure, (*theirs, ours)), times(ratios[-1])]
        mean = statistics.geometric_mean(ratios)
        yield ["Geometric mean", *[""] * (len(verilators) + 1), times(mean)]

    names = [" ".join(measure(v, "--version").output.split()[:2]) for v in verilators]
    title = f"Operations a second, as medians of {ROUNDS} whole processes"
    print_table(title, ["Design", *names, "gfsim", "Ratio to the faster"], rows())


def large_import(work: Path) -> None:
    """Yosys takes minutes here, so a wrapper logs its time, and gfsim's figures are of one run.

    g++ does not finish Verilator's code for these gates, so the peer has the words that they were
    made from."""
    design = "pb-mastrovito m=223"
    source = netlist(design, work)
    log = work / "yosys_seconds"
    wrapper = work / "wrapper" / "yosys"
    wrapper.parent.mkdir(exist_ok=True)
    wrapper.write_text(TIMED_YOSYS)
    wrapper.chmod(0o755)
    environment = {
        "PATH": f"{wrapper.parent}:{os.environ['PATH']}",
        "YOSYS": str(shutil.which("yosys")),
        "LOG": str(log),
    }

    def seconds(*words: str | Path) -> tuple[float, float]:
        """Yosys's, and the rest."""
        log.write_text("")
        whole = measure(GFSIM, *words, environment=environment).wall_seconds
        yosys = sum(map(float, log.read_text().split()))
        return yosys, whole - yosys

    file, count = source.with_suffix(".json"), 1_000_000
    importing = seconds("import", source, "--out", file)
    ours = count / seconds("run", file, "--vectors", str(count))[1]
    (theirs,) = in_turns(operations_per_second(build_peer(design, work).program))
    heading = ["Import: Yosys, s", "gfsim, s", "Operations a second, after Yosys", "Verilator"]
    row = [figure(value) for value in (*importing, ours, theirs)]
    print_table("A netlist of 100,000 gates", heading, [row])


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
