"""How many digits an estimate deserves."""

import math
import re
from collections.abc import Iterable

import pandas as pd

from gfsim import fields


def _estimates(sweep: pd.DataFrame) -> list[str]:
    """The estimated fields, and the metrics that are computed from them."""
    names = [entry["name"] for entry in fields.schema()["fields"] if entry["estimated"]]
    for name, expression in sweep.attrs.get("metrics", {}).items():
        if set(re.findall(r"\w+", expression)) & set(names):
            names.append(name)
    return names


def _errors(sweep: pd.DataFrame, technology: str) -> dict[str, float]:
    stated = sweep.attrs.get("errors", {}).get(technology, {})
    with_energy = "energy_pj" in sweep and sweep["energy_pj"].notna().any()
    return {of: error for of, error in stated.items() if error and (with_energy or of != "energy")}


def digits(sweep: pd.DataFrame, technologies: Iterable[str]) -> dict[str, int]:
    """The significant digits of each estimate: so many that the least stated error is in the last
    two. Nothing is rounded for a technology that states none, such as `unit`, which counts."""
    least = min((min(_errors(sweep, name).values(), default=0) for name in technologies), default=0)
    if least <= 0:
        return {}
    return dict.fromkeys(_estimates(sweep), max(2, 1 - math.floor(math.log10(least))))


def statements(sweep: pd.DataFrame, technologies: Iterable[str]) -> list[str]:
    """Sentences on how far the estimates may be off."""
    texts = {
        name: ", ".join(f"{of} {error:.0%}" for of, error in _errors(sweep, name).items())
        for name in technologies
    }
    stated = "; ".join(f"{text} in {name}" for name, text in texts.items() if text)
    silent = " or ".join(name for name, text in texts.items() if not text)
    sentences = {
        f"Worst errors against synthesis, on the designs tried: {stated}.": stated,
        f"No error is on record for {silent}, whose figures are not rounded.": silent,
    }
    return [sentence for sentence, names in sentences.items() if names]
