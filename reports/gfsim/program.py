"""Finds and runs the compiled program."""

import json
import os
import shutil
import signal
import subprocess
import sys
from pathlib import Path
from typing import Any

import gfsim
from gfsim.errors import BadInput, Error, Killed

# pip puts bin/ and configs/ in the package, which an editable install spreads over two folders.
_INSTALLED = next((Path(part) for part in gfsim.__path__ if Path(part, "bin").is_dir()), None)
_CHECKOUT = Path(__file__).resolve().parents[2]
_OWN_PROGRAM = (_INSTALLED or _CHECKOUT / "build") / "bin" / "gfsim"
CONFIGS = (_INSTALLED or _CHECKOUT) / "configs"
# Linux's MAX_ARG_STRLEN.
_MAX_WORD_BYTES = 1 << 17


def locate() -> str:
    """$GFSIM_PROGRAM, or else the program that came with this package."""
    program = os.environ.get("GFSIM_PROGRAM") or str(_OWN_PROGRAM)
    if shutil.which(program) is None:
        raise Error(f"there is no program at {program}: build it with ./gfsim or pip install")
    return program


def _environment() -> dict[str, str]:
    return {"GFSIM_PYTHON": sys.executable, **os.environ}


def call(*arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    """Runs the program to its end. Status 1 may still come with results, so it is left to check."""
    for word in arguments:
        if len(word) >= _MAX_WORD_BYTES:
            raise BadInput(
                f"{word[:24]}... is longer than the {_MAX_WORD_BYTES:,} bytes of an argument"
            )
    finished = subprocess.run(
        [locate(), *arguments],
        input=stdin,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        env=_environment(),
        check=False,
    )
    if finished.returncode not in (0, 1):
        raise failure(finished)
    return finished


def failure(finished: subprocess.CompletedProcess[str]) -> Error:
    """The exception that carries the program's own message."""
    message = finished.stderr.strip().removeprefix("gfsim: ")
    if finished.returncode == BadInput.exit_status:
        return BadInput(message)
    if finished.returncode < 0:
        return Killed(f"gfsim {finished.args[1]} was ended by signal {-finished.returncode}")
    return Error(message or f"{finished.args[0]} ended with status {finished.returncode}")


def call_for_json(*arguments: str, stdin: str = "") -> Any:
    finished = call(*arguments, stdin=stdin)
    if not finished.stdout.strip():
        raise failure(finished)
    return json.loads(finished.stdout)


def version() -> str:
    finished = call("--version")
    if finished.returncode != 0:
        raise failure(finished)
    return finished.stdout.strip()


def main() -> None:
    """The gfsim command of an installed package."""
    # Python ignores these, and the program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.execve(_OWN_PROGRAM, [str(_OWN_PROGRAM), *sys.argv[1:]], _environment())
    except OSError as error:
        sys.exit(f"gfsim: cannot run {_OWN_PROGRAM}: {error.strerror}; install the package again")
