"""Draws charts in a process of their own: when the JavaScript engine fails, it ends its process."""

import json
import pickle
import re
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import vl_convert

from gfsim.errors import Error

SUFFIXES = (".pdf", ".png")
# Charts are drawn with two pixels to the point, so these give their true size and 432 dpi.
_PDF_SCALE, _PNG_SCALE = 0.5, 3


def _in_points(length: re.Match[str]) -> str:
    return f"{length[1]}{float(length[2]) * _PDF_SCALE}"


def _serve() -> None:
    for line in sys.stdin:
        svg = vl_convert.vegalite_to_svg(line)
        # The first two such attributes are the drawing's own.
        small = re.sub(r'( (?:width|height)=")([\d.]+)', _in_points, svg, count=2)
        images = [vl_convert.svg_to_pdf(small), vl_convert.svg_to_png(svg, scale=_PNG_SCALE)]
        sys.stdout.buffer.write(pickle.dumps(images))
        sys.stdout.buffer.flush()


def _failure(log: str, status: int) -> Error:
    limit = resource.getrlimit(resource.RLIMIT_AS)[0]
    if status < 0 and limit != resource.RLIM_INFINITY:
        cause = f"their JavaScript engine needs more address space than ulimit -v {limit // 1024}"
    elif status < 0:
        cause = f"the process that draws them was ended by signal {-status}"
    else:
        cause = log.strip().rpartition("\n")[2]
    return Error(f"the page and the tables are written, but not the PDF and PNG figures: {cause}")


@contextmanager
def engine() -> Iterator[Callable[[dict[str, Any]], list[bytes]]]:
    """Gives a function from a Vega-Lite chart to its file for each of SUFFIXES."""
    command, pipe = [sys.executable, "-P", "-m", __name__], subprocess.PIPE
    with (
        tempfile.TemporaryFile("w+", errors="replace") as log,
        subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=log) as process,
    ):

        def draw(chart: dict[str, Any]) -> list[bytes]:
            assert process.stdin and process.stdout
            try:
                process.stdin.write(json.dumps(chart).encode() + b"\n")
                process.stdin.flush()
                return list(pickle.load(process.stdout))
            except (BrokenPipeError, EOFError, pickle.UnpicklingError):
                process.communicate()
                log.seek(0)
                raise _failure(log.read(), process.returncode) from None

        yield draw


if __name__ == "__main__":
    _serve()
