"""Prints the package's dependencies, with those of the named extras, one to a line.

With --oldest, what the package runs on is held to its lower bound.
"""

import sys
import tomllib
from pathlib import Path

pyproject = Path(__file__).resolve().parents[1] / "pyproject.toml"
project = tomllib.loads(pyproject.read_text(encoding="utf-8"))["project"]
lists = {"base": project["dependencies"], **project["optional-dependencies"]}
for name in ["base", *(word for word in sys.argv[1:] if word != "--oldest")]:
    held = "--oldest" in sys.argv and name in ("base", "dask")
    print(*(line.replace(">=", "==") if held else line for line in lists[name]), sep="\n")
