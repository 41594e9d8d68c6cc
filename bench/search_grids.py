"""The exhaustive grids that the search is held against, as entries of a sweep's config."""

from math import ceil, isqrt, log2
from typing import Any, NamedTuple

Entry = dict[str, Any]

BOTH = [False, True]
EVERY_DIGIT = {"from": 1, "to": "m"}


class Grid(NamedTuple):
    #: The keys that give `find` the same designs to choose from.
    keys: dict[str, Any]
    technology: str
    designs: list[Entry]


def _span(first: int, last: int) -> Entry:
    return {"from": first, "to": last}


def _arrays(m: int, key: str = "arch", prefix: str = "") -> list[Entry]:
    """For each digit size, every array up to one with an element for each digit."""
    return [
        {key: arch, "d": d, f"{prefix}k": _span(1, side), f"{prefix}overlap": BOTH}
        for d in range(1, m + 1)
        for arch, side in (
            ("gnb-systolic-1d", ceil(m / d)),
            ("gnb-systolic-2d", isqrt(ceil(m / d) - 1) + 1),
        )
    ]


def _cores(size: int) -> Entry:
    least = 1 + ceil(log2(size))
    return {"levels": _span(least, 2 * least - 1), "stages": _span(1, 4), "xor_weight": [1, 2]}


def multipliers(m: int, technology: str) -> Grid:
    serial = ["pb-digit-serial", "pb-hybrid", "gnb-dl-pipo", "gnb-massey-omura", "onb2-hybrid"]
    stages = [_span(1, 6), 8, 12, 16]
    choices = {"order": ["msd", "lsd"], "reduce": ["rows", "sum"], "share": BOTH}
    recursion = {"variant": ["plain", "refined", "even-odd"], "split": [2, 3]}
    cutoffs = sorted({ceil(m / ways**depth) for ways in (2, 3) for depth in range(9)})
    released: list[Entry] = [
        {"arch": serial, "d": EVERY_DIGIT, **choices},
        *_arrays(m),
        {"arch": "pb-mastrovito", "stages": stages},
        {"arch": ["pb-karatsuba", "pb-toeplitz"], "cutoff": cutoffs, "stages": stages, **recursion},
    ]
    levels = [None, _span(ceil(log2(m)) + 2, 3 * ceil(log2(m)))]
    recursive: list[Entry] = [
        {"arch": "pb-recursive", "levels": levels, "stages": stages, "xor_weight": [1, 2]},
        *({"arch": "pb-digit-recursive", "d": d, **_cores(d)} for d in range(1, m // 2 + 2)),
        *(
            {"arch": "pb-serial-karatsuba", "splits": s, **_cores(ceil(m / 2**s))}
            for s in (1, 2, 3)
        ),
    ]
    entries = [entry | {"optimize": BOTH} for entry in released] + recursive
    return Grid({"op": "mul", "m": m}, technology, [entry | {"m": m} for entry in entries])


def polynomial_inverters(m: int, technology: str) -> Grid:
    keys = {"arch": "pb-itoh-tsujii", "m": m, "multiplier": "pb-digit-serial"}
    choices = {"multiplier.order": ["msd", "lsd"], "multiplier.reduce": ["rows", "sum"]}
    ranges = {"d": EVERY_DIGIT, "squarers": _span(1, m // 2), "optimize": BOTH}
    return Grid(keys, technology, [keys | choices | ranges])


def normal_inverters(m: int, technology: str) -> Grid:
    keys = {"arch": "gnb-itoh-tsujii", "m": m}
    serial = ["gnb-dl-pipo", "gnb-massey-omura", "onb2-hybrid"]
    units = [
        {"multiplier": serial, "d": EVERY_DIGIT, "multiplier.share": BOTH},
        *_arrays(m, "multiplier", "multiplier."),
    ]
    return Grid(keys, technology, [keys | unit | {"optimize": BOTH} for unit in units])


def processors(m: int, technology: str) -> Grid:
    units = {"multiplier": "pb-hybrid", "inverter": "pb-itoh-tsujii"}
    keys = {"arch": "ecc", "m": m, "basis": "pb", "coordinates": "montgomery", **units}
    keys |= {"inverter.multiplier": "pb-hybrid", "optimize": False}
    ranges = {"d": EVERY_DIGIT, "inverter.d": EVERY_DIGIT, "inverter.squarers": _span(1, 4)}
    return Grid(keys, technology, [keys | ranges | {"multipliers": [1, 2, 3]}])


GRIDS = [
    multipliers(53, "sky130"),
    multipliers(41, "xilinx7"),
    multipliers(83, "sg13g2"),
    polynomial_inverters(29, "sky130"),
    normal_inverters(65, "osu018"),
    processors(17, "sky130"),
]
