"""A design's own exported Verilog, compiled by Verilator at its fastest settings."""

import hashlib
import json
import shlex
from dataclasses import dataclass
from pathlib import Path

from measure import GFSIM, PROGRAMS, measure

FLAGS = "--cc --exe --build -O3 --x-assign fast --x-initial fast --noassert -Wno-fatal"
# Without the split, g++ takes many times as long over a large design. -march=native was slower.
BUILD_FLAGS = "--output-split-cfuncs 500 -MAKEFLAGS OPT_FAST=-O3 -MAKEFLAGS OPT_GLOBAL=-O3"
# conda-forge's build names the compilers of its own makers.
TOOLS = "-MAKEFLAGS CXX=g++ -MAKEFLAGS LINK=g++ -MAKEFLAGS AR=ar -MAKEFLAGS PYTHON3=python3"

HARNESS = """
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "Vpeer.h"

#define SET(port, value) memcpy(&top.port, value, sizeof top.port);
#define CHECK(port, value) if (memcmp(&top.port, value, sizeof top.port) != 0) return 1;

static Vpeer top;
static void tick() { top.clk = 0; top.eval(); top.clk = 1; top.eval(); }
%(tables)s

int main(int, char** argv) {
    const long operations = atol(argv[1]);
    top.rst = 1;
    tick();
    top.rst = 0;
%(loop)s
}
"""

# With an interval of 0, an operation is loaded as the one before it ends.
START_AND_DONE = """
    for (long loaded = 0, ended = 0, rest = 0; ended < operations;) {
        top.start = INTERVAL > 0 ? rest-- == 0 : loaded == ended;
        if (top.start) { const long i = loaded++ %% CASES; rest = INTERVAL - 1; %(load)s }
        tick();
        if (top.done) { const long i = ended++ %% CASES; %(check)s }
    }
"""

STREAM = """
    top.m_axis_tready = 1;
    for (long done = 0; done < operations; ++done) {
        const long i = done %% CASES;
        SET(s_axis_key_tdata, h[i])
        for (top.s_axis_key_tvalid = 1; !top.s_axis_key_tready;) tick();
        tick();
        top.s_axis_key_tvalid = 0;
        for (int block = 0; block < BLOCKS; ++block) {
            SET(s_axis_tdata, message[i] + block * sizeof top.s_axis_tdata / 4)
            top.s_axis_tlast = block == BLOCKS - 1;
            for (top.s_axis_tvalid = 1; !top.s_axis_tready;) tick();
            tick();
        }
        for (top.s_axis_tvalid = 0; !top.m_axis_tvalid;) tick();
        CHECK(m_axis_tdata, result[i])
    }
"""


@dataclass(frozen=True)
class Peer:
    #: It runs as many operations as its argument says, and checks each against a stored result.
    program: Path
    build_cpu_seconds: float


def table(port: str, values: list[str]) -> str:
    words = max(map(len, values)) // 8 + 4
    rows = (
        ", ".join(hex(int(value, 16) >> 32 * i & 0xFFFFFFFF) for i in range(words))
        for value in values
    )
    return f"static const uint32_t {port}[][{words}] = {{{{{'}, {'.join(rows)}}}}};"


def harness(design: str) -> str:
    about = json.loads(measure(PROGRAMS / "bench_cases", *shlex.split(design)).output)
    cases = about["cases"]
    tables = [
        f"const long CASES = {len(cases)}, BLOCKS = {about['blocks']};",
        f"const long INTERVAL = {about['interval_cycles']};",
        "namespace stored {",
        *(
            table(port, [case[side][port] for case in cases])
            for side in ("inputs", "outputs")
            for port in cases[0][side]
        ),
        "}",
        "using namespace stored;" if about["is_stream"] else "",
    ]
    loop = (STREAM if about["is_stream"] else START_AND_DONE) % {
        "load": " ".join(f"SET({port}, stored::{port}[i])" for port in cases[0]["inputs"]),
        "check": " ".join(f"CHECK({port}, stored::{port}[i])" for port in cases[0]["outputs"]),
    }
    return HARNESS % {"tables": "\n".join(tables), "loop": loop}


def build_peer(design: str, work: Path, verilator: str = "verilator") -> Peer:
    """A build of the same Verilog that is already in `work` is used again."""
    exported = work / hashlib.sha256(f"{design} {verilator}".encode()).hexdigest()[:16]
    words = [*shlex.split(design), "--top", "peer", "--vectors", "1"]
    measure(GFSIM, "export", *words, "--out", exported)
    # The first line names the build of gfsim, which is no reason to compile again.
    verilog = (exported / "peer.v").read_text().partition("\n")[2]
    sources = {"peer.v": verilog, "harness.cpp": harness(design)}
    flags = f"{FLAGS} {BUILD_FLAGS} {TOOLS}".split()
    folder = exported / hashlib.sha256(repr([sources, flags]).encode()).hexdigest()[:16]
    record = folder / "build_cpu_seconds"
    if not record.exists():
        folder.mkdir(exist_ok=True)
        for name, text in sources.items():
            (folder / name).write_text(text)
        build = measure(
            verilator,
            *flags,
            *("--top-module", "peer", "--Mdir", folder / "objects"),
            *(folder / name for name in sources),
            environment={"CCACHE_DISABLE": "1"},
        )
        record.write_text(str(build.cpu_seconds))
    return Peer(folder / "objects" / "Vpeer", float(record.read_text()))
