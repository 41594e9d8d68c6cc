"""The steps that the program hands to Python."""

import argparse
import signal
import sys
from pathlib import Path

from gfsim.errors import Error


def _parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m gfsim", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    render = commands.add_parser("render", help="write a folder's report.html")
    render.add_argument("folder", type=Path)
    render.add_argument("--figures", action="store_true", help="also write figures and tables")
    render.add_argument("--comparison", action="store_true", help="also write compare's tables")
    for name in ("only", "rows", "columns", "show", "series", "label"):
        render.add_argument(f"--{name}", action="append", help="as for gfsim report")
    distribute = commands.add_parser("distribute", help="evaluate jobs on a Dask cluster")
    distribute.add_argument("address")
    return parser.parse_args()


def _run(options: argparse.Namespace) -> None:
    # Each step imports only its own libraries, which take longer to load than most steps to run.
    if options.command == "render":
        if options.figures:
            print(f"reading {options.folder}", file=sys.stderr)
        from gfsim.figures import Choices
        from gfsim.report import render

        choices = Choices.typed(vars(options))
        render(
            options.folder,
            choices,
            with_figures=options.figures,
            with_comparison=options.comparison,
        )
    else:
        from gfsim.cluster import distribute

        distribute(options.address)


def main() -> int:
    try:
        _run(_parse())
    except ModuleNotFoundError as error:
        advice = 'in a clone of gfsim, run: pip install ".[dask]"'
        print(f"gfsim: {sys.executable} lacks {error.name}; {advice}", file=sys.stderr)
        return 1
    except (Error, OSError) as error:
        print(f"gfsim: {error}", file=sys.stderr)
        return error.exit_status if isinstance(error, Error) else 1
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    return 0


if __name__ == "__main__":
    sys.exit(main())
