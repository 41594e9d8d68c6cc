"""Cycle-accurate simulation and design-space exploration of GF(2^m) hardware."""

import importlib
from typing import TYPE_CHECKING

from gfsim.errors import BadInput, Error

if TYPE_CHECKING:
    from gfsim.api import compare, find, import_design, run, sweep
    from gfsim.fronts import pareto
    from gfsim.plots import plot_area, plot_digit_size, plot_pareto
    from gfsim.results import load

__all__ = [
    "BadInput",
    "Error",
    "compare",
    "find",
    "import_design",
    "load",
    "pareto",
    "plot_area",
    "plot_digit_size",
    "plot_pareto",
    "run",
    "sweep",
]

# The gfsim command passes through this package, and must not wait for pandas and Altair.
_MODULES = {
    "compare": "api",
    "find": "api",
    "import_design": "api",
    "load": "results",
    "pareto": "fronts",
    "plot_area": "plots",
    "plot_digit_size": "plots",
    "plot_pareto": "plots",
    "run": "api",
    "sweep": "api",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'gfsim' has no attribute {name!r}")
    return getattr(importlib.import_module(f"gfsim.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
