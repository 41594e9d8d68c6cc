"""Cycle-accurate simulation and design-space exploration of GF(2^m) hardware."""

import importlib
from typing import TYPE_CHECKING

from gfsim.errors import BadInput, Error

if TYPE_CHECKING:
    from gfsim.api import compare, find, import_design, run, sweep
    from gfsim.design_tables import best_by_technology
    from gfsim.fronts import pareto
    from gfsim.grid import table
    from gfsim.plots import plot_area, plot_digit_size, plot_pareto
    from gfsim.results import load
    from gfsim.standing import rivals

__all__ = [
    "BadInput",
    "Error",
    "best_by_technology",
    "compare",
    "find",
    "import_design",
    "load",
    "pareto",
    "plot_area",
    "plot_digit_size",
    "plot_pareto",
    "rivals",
    "run",
    "sweep",
    "table",
]

# The gfsim command passes through this package, and must not wait for pandas and Altair.
_MODULES = {
    "best_by_technology": "design_tables",
    "compare": "api",
    "find": "api",
    "import_design": "api",
    "load": "results",
    "pareto": "fronts",
    "plot_area": "plots",
    "plot_digit_size": "plots",
    "plot_pareto": "plots",
    "rivals": "standing",
    "run": "api",
    "sweep": "api",
    "table": "grid",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module 'gfsim' has no attribute {name!r}")
    return getattr(importlib.import_module(f"gfsim.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
