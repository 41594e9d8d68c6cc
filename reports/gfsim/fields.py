"""The result fields, as the program defines them, and how names and values are written."""

import functools
import math
import re
from collections.abc import Iterable, Mapping
from itertools import starmap
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from gfsim import program


class Field(NamedTuple):
    label: str
    unit: str = ""
    maximised: bool = False


#: The parameters that make good axes.
SIZES = {
    "m": Field("Field degree m", "bits"),
    "d": Field("Digit size d", "bits"),
    "bus.width": Field("Bus width", "bits"),
    "bus.latency": Field("Bus latency", "cycles"),
    "instances": Field("Instances", "accelerators"),
    "clock_mhz": Field("Clock", "MHz"),
}

# Each of these is in one unit for standard cells and in another for an FPGA.
AREA = ("area_ge", "luts")
TIME = ("time_ns", "time_levels")
PATH = ("cpd_ns", "lut_levels")

#: The column in which each row carries the goals of its sweep.
GOALS = "sweep_goals"
#: The field that only an imported design has.
DESIGN_FILE = "design_file"


@functools.cache
def schema() -> dict[str, Any]:
    """The program's `fields` and `secret_operations`, and its default `objectives`, `group_by` and
    `split_by`."""
    return dict(program.call_for_json("schema", "--fields"))


@functools.cache
def measures() -> dict[str, Field]:
    """The fields that hold numbers."""
    return {
        entry["name"]: Field(entry["label"], entry["unit"], entry["maximised"])
        for entry in schema()["fields"]
        if entry["type"] in ("integer", "real")
    }


def field(name: str) -> Field:
    return measures().get(name) or SIZES.get(name) or Field(printable(name))


def title(name: str) -> str:
    label, unit, _ = field(name)
    return f"{label} ({unit})" if unit else label


def present(frame: pd.DataFrame, names: Iterable[str]) -> list[str]:
    """Those of the names that are columns, once each."""
    return [name for name in dict.fromkeys(names) if name in frame]


def parameters(frame: pd.DataFrame) -> list[str]:
    """The columns that hold design parameters."""
    others = {"pareto", GOALS, DESIGN_FILE, *(entry["name"] for entry in schema()["fields"])}
    others |= set(frame.attrs.get("metrics", {}))
    # Columns that the user added are not the sweep's.
    columns = present(frame, frame.attrs.get("units", frame.columns))
    return [name for name in columns if name not in others]


def printable(text: str) -> str:
    """With a space for each control character, which neither SVG nor LaTeX can hold."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]", " ", text)


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def listed(texts: Iterable[str]) -> list[str]:
    """The items of lists that were typed with commas."""
    items = (item.strip() for text in texts for item in text.split(","))
    return list(dict.fromkeys(filter(None, items)))


def differing(rows: Iterable[Mapping[str, object]]) -> list[str]:
    """The names in which the rows differ. To lack a name is to differ in it."""
    rows = list(rows)
    names = dict.fromkeys(name for row in rows for name in row)
    return [name for name in names if len({row.get(name) for row in rows}) > 1]


def key_text(name: str, value: object) -> str:
    text = format_parameter(value)
    return printable(text if name in ("op", "curve", "technology", "arch") else f"{name}={text}")


def name_of(values: Mapping[str, object]) -> str:
    """Such as "gnb-dl-pipo T=4"."""
    return " ".join(starmap(key_text, values.items()))


def format_parameter(value: object) -> str:
    """A value as the command line takes it."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value)


def format_number(value: float | None, digits: int | None = None) -> str:
    """So many significant digits; by default four, or all that stand before the point."""
    if value is None or pd.isna(value):
        return ""
    if value == round(value) and (digits is None or abs(value) < 10**digits):
        return f"{round(value):,}"
    if digits is not None:
        value = float(f"{value:.{digits}g}")
    return f"{value:,.{max(0, (digits or 4) - 1 - math.floor(math.log10(abs(value))))}f}"


def format_share(share: float) -> str:
    """A share of 99.7% is not 100%, nor one of 0.04% nothing."""
    if abs(share) < 0.001:
        return "under 0.1%"
    if 0.999 < share < 1:
        return "over 99.9%"
    return f"{share:,.1%}" if abs(share) < 0.0995 or 0.99 < share < 1 else f"{share:,.0%}"
