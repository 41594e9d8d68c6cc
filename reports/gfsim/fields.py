"""What the result fields are called in plots and tables, and how values are written."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import pandas as pd


class Field(NamedTuple):
    label: str
    unit: str


MEASURES = {
    "area_ge": Field("Area", "GE"),
    "area_um2": Field("Area", "µm²"),
    "luts": Field("Area", "LUTs"),
    "time_ns": Field("Time", "ns"),
    "time_levels": Field("Time", "LUT levels"),
    "area_time": Field("Area × time", "GE·ns"),
    "latency_cycles": Field("Latency", "cycles"),
    "latency_min_cycles": Field("Least latency", "cycles"),
    "latency_max_cycles": Field("Greatest latency", "cycles"),
    "cpd_ns": Field("Critical path", "ns"),
    "lut_levels": Field("Critical path", "LUT levels"),
    "fmax_mhz": Field("Clock frequency", "MHz"),
    "interval_cycles": Field("Interval", "cycles"),
    "interval_ns": Field("Interval", "ns"),
    "throughput_mops": Field("Throughput", "Mop/s"),
    "energy_pj": Field("Energy", "pJ"),
    "transaction_cycles": Field("Transaction", "cycles"),
    "sustained_mops": Field("Sustained throughput", "Mop/s"),
    "bus_utilization": Field("Bus utilization", "fraction"),
    "accelerator_utilization": Field("Accelerator utilization", "fraction"),
    "and_gates": Field("AND", "gates"),
    "xor_gates": Field("XOR", "gates"),
    "mux_gates": Field("Multiplexers", "gates"),
    "other_gates": Field("Other logic", "gates"),
    "flip_flops": Field("Registers", "flip-flops"),
    "interface_flip_flops": Field("Interface buffers", "flip-flops"),
    "core_and_gates": Field("Core AND", "gates"),
    "core_xor_gates": Field("Core XOR", "gates"),
    "core_flip_flops": Field("Core registers", "flip-flops"),
    "core_and_levels": Field("Core path", "AND levels"),
    "core_xor_levels": Field("Core path", "XOR levels"),
    "multiplication_steps": Field("Latency", "products"),
    "synth_area_um2": Field("Synthesised area", "µm²"),
    "synth_cpd_ns": Field("Synthesised critical path", "ns"),
    "synth_luts": Field("Synthesised area", "LUTs"),
    "synth_lut_levels": Field("Synthesised critical path", "LUT levels"),
}
SIZES = {
    "m": Field("Field degree m", "bits"),
    "d": Field("Digit size d", "bits"),
    "bus.width": Field("Bus width", "bits"),
    "bus.latency": Field("Bus latency", "cycles"),
    "instances": Field("Instances", "accelerators"),
}
MAXIMISED = {"throughput_mops", "sustained_mops", "fmax_mhz"}

# Each of these is in one unit for standard cells and in another for an FPGA.
AREA = ("area_ge", "luts")
TIME = ("time_ns", "time_levels")
PATH = ("cpd_ns", "lut_levels")

_NOT_PARAMETERS = {
    "arch",
    "op",
    "technology",
    "status",
    "reason",
    "pareto",
    "vectors_checked",
    *MEASURES,
}


def field(name: str) -> Field:
    return MEASURES.get(name) or SIZES.get(name) or Field(name, "")


def title(name: str) -> str:
    label, unit = field(name)
    return f"{label} ({unit})" if unit else label


def present(frame: pd.DataFrame, names: Iterable[str]) -> list[str]:
    """Those of the names that are columns, once each."""
    return [name for name in dict.fromkeys(names) if name in frame]


def parameters(frame: pd.DataFrame) -> list[str]:
    """The columns that hold design parameters."""
    # Columns that the user added are not the sweep's.
    columns = frame.attrs.get("units", frame.columns)
    return [name for name in columns if name in frame and name not in _NOT_PARAMETERS]


def format_parameter(value: object) -> str:
    """A value as the command line takes it."""
    if isinstance(value, bool | np.bool_):
        return "true" if value else "false"
    if isinstance(value, list | tuple | np.ndarray):
        return ",".join(map(str, value))
    return str(value)


def format_number(value: float | None) -> str:
    """Four significant digits, or all that stand before the point."""
    if value is None or pd.isna(value):
        return ""
    if value == round(value):
        return f"{round(value):,}"
    return f"{value:,.{max(0, 3 - math.floor(math.log10(abs(value))))}f}"
