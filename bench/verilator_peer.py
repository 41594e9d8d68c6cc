"""A design's own exported Verilog, compiled by Verilator at its fastest settings."""

import hashlib
import json
from dataclasses import dataclass
from pathlib import Path

from measure import GFSIM, PROGRAMS, measure

FLAGS = "--cc --exe --build -O3 --x-assign fast --x-initial fast --noassert"
# Without the split, g++ takes many times as long over a large design. -march=native was slower.
BUILD_FLAGS = "--output-split-cfuncs 500 -MAKEFLAGS OPT_FAST=-O3 -MAKEFLAGS OPT_GLOBAL=-O3"

HARNESS = """
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include "Vpeer.h"

#define SET(port, ...) { static const uint32_t words[] = {__VA_ARGS__}; \\
    memcpy(&top.port, words, sizeof top.port); }
#define CHECK(port, ...) { static const uint32_t words[] = {__VA_ARGS__}; \\
    if (memcmp(&top.port, words, sizeof top.port) != 0) fail("a wrong " #port); }

static Vpeer top;
static long cycles;

static void fail(const char* what) { fprintf(stderr, "Verilator gave %%s\\n", what); exit(1); }
static void tick() { top.clk = 0; top.eval(); top.clk = 1; top.eval(); }

static void run(long latency) {
    top.start = 1;
    tick();
    top.start = 0;
    long edges = 0;
    for (; !top.done && edges <= latency; ++edges) tick();
    if (edges != latency) fail("another latency");
    cycles += latency + 1;
}

int main(int, char** argv) {
    top.rst = 1;
    tick();
    top.rst = 0;
    const clock_t begin = clock();
    double seconds = 0;
    for (long rounds = 1; seconds < atof(argv[1]); rounds += rounds / 4 + 1) {
        for (long round = 0; round < rounds; ++round) {
%s
        }
        seconds = double(clock() - begin) / CLOCKS_PER_SEC;
    }
    printf("%%g\\n", cycles / seconds);
}
"""


@dataclass(frozen=True)
class Peer:
    program: Path
    build_cpu_seconds: float

    def cycles_per_second(self, seconds: float) -> float:
        """Every result and every latency is checked on the way."""
        return float(measure(self.program, str(seconds)).output)


def harness(design: str) -> str:
    cases = json.loads(measure(PROGRAMS / "bench_simulation", "cases", "0", *design.split()).output)
    ports = ((port, value) for case in cases for port, value in case["inputs"].items())
    limbs = max(len(value) for _, value in ports) // 8 + 2

    def statements(macro: str, values: dict[str, str]) -> str:
        text = ""
        for port, value in values.items():
            words = (hex(int(value, 16) >> 32 * i & 0xFFFFFFFF) for i in range(limbs))
            text += f"{macro}({port}, {', '.join(words)})\n"
        return text

    return HARNESS % "".join(
        statements("SET", case["inputs"])
        + f"run({case['latency_cycles']});\n"
        + statements("CHECK", case["outputs"])
        for case in cases
    )


def build_peer(design: str, work: Path, *export_flags: str) -> Peer:
    """A build of the same Verilog that is already in `work` is used again."""
    measure(GFSIM, "export", *design.split(), "--top", "peer", "--out", work, *export_flags)
    # The first line names the build of gfsim, which is no reason to compile again.
    verilog = (work / "peer.v").read_text().partition("\n")[2]
    sources = {"peer.v": verilog, "harness.cpp": harness(design)}
    folder = work / hashlib.sha256(repr([sources, FLAGS, BUILD_FLAGS]).encode()).hexdigest()[:16]
    record = folder / "build_cpu_seconds"
    if not record.exists():
        folder.mkdir(exist_ok=True)
        for name, text in sources.items():
            (folder / name).write_text(text)
        build = measure(
            "verilator",
            *FLAGS.split(),
            *BUILD_FLAGS.split(),
            *("--top-module", "peer", "--Mdir", folder / "objects"),
            *(folder / name for name in sources),
            environment={"CCACHE_DISABLE": "1"},
        )
        record.write_text(str(build.cpu_seconds))
    return Peer(folder / "objects" / "Vpeer", float(record.read_text()))
