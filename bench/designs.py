"""The designs that are raced: one of each family, and as many again from a seed."""

import random
import shlex
from pathlib import Path

from measure import GFSIM, measure

FIXED = [
    "gnb-dl-pipo m=191 d=7",
    "gnb-systolic-2d m=163 d=8",
    "onb2-hybrid m=233 d=59",
    "pb-digit-serial m=409 d=8",
    "pb-karatsuba m=233",
    "pb-karatsuba m=128 stages=2",
    "ecc curve=B-233",
    "ecc-compact curve=B-163",
    "pairing m=239",
    "ghash",
]

# Odd degrees whose normal basis has a type of at most 10.
DEGREES = [83, 89, 97, 113, 127, 131, 139, 155, 163, 173, 179, 191, 199, 233, 239]


def drawn(seed: int) -> list[str]:
    generator = random.Random(seed)

    def field(most: int = 239) -> str:
        return f"m={generator.choice([m for m in DEGREES if m <= most])}"

    def digit(least: int = 1, most: int = 24) -> str:
        return f"d={generator.randint(least, most)}"

    return [
        f"gnb-massey-omura {field()} {digit()}",
        f"gnb-systolic-1d {field(163)} {digit()}",
        f"gnb-exp {field(97)} {digit()} scheme=hybrid",
        f"pb-hybrid {field()} {digit()}",
        f"pb-toeplitz {field(163)}",
        f"pb-digit-recursive {field(163)} {digit(16, 40)}",
        f"pb-itoh-tsujii {field()} {digit()}",
        f"pb-almost-inverse {field()}",
        f"ecc-pipelined {field(89)} multipliers=1 multiplier.stages=2",
    ]


def netlist(design: str, work: Path) -> Path:
    """A bit-parallel design as a wire for each gate, as a synthesis tool would give it."""
    name = "".join(filter(str.isalnum, design))
    words = [*design.split(), "registers=false", "--top", name]
    measure(GFSIM, "export", *words, "--out", work)
    gates = work / f"{name}_gates.v"
    script = "hierarchy -auto-top; proc; flatten; techmap; opt_clean -purge; write_verilog -noattr"
    measure("yosys", "-q", "-p", f"{script} {gates.name}", f"{name}.v", folder=work)
    return gates


def imported(source: Path) -> str:
    file = source.with_suffix(".json")
    measure(GFSIM, "import", source, "--out", file)
    return shlex.quote(str(file))


def raced(seed: int, work: Path) -> list[str]:
    m = random.Random(seed).choice([m for m in DEGREES if m < 100])
    return [*FIXED, *drawn(seed), imported(netlist(f"pb-karatsuba m={m}", work))]
