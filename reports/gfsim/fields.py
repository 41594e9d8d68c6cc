"""The result fields, as the program defines them, and how names and values are written."""

import functools
import math
import re
from collections.abc import Iterable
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
    others = {"pareto", GOALS, *(entry["name"] for entry in schema()["fields"])}
    others |= set(frame.attrs.get("metrics", {}))
    # Columns that the user added are not the sweep's.
    columns = present(frame, frame.attrs.get("units", frame.columns))
    return [name for name in columns if name not in others]


def printable(text: str) -> str:
    """With a space for each control character, which neither SVG nor LaTeX can hold."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ufffe\uffff]", " ", text)


def format_parameter(value: object) -> str:
    """A value as the command line takes it."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, list):
        return ",".join(map(str, value))
    return str(value)


def format_number(value: float | None) -> str:
    """Four significant digits, or all that stand before the point."""
    if value is None or pd.isna(value):
        return ""
    if value == round(value):
        return f"{round(value):,}"
    return f"{value:,.{max(0, 3 - math.floor(math.log10(abs(value))))}f}"
