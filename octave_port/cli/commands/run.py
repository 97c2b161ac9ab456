"""`octave-port run`: run one of the exercise's scripts."""

import argparse
import sys
import warnings
from importlib import import_module
from pathlib import Path

from octave_port.cli.exit_codes import EXIT_SUCCESS

SCRIPT_NAMES = ["ex1_multi", "linearRegression"]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "script",
        metavar="SCRIPT",
        type=lambda name: name.removesuffix(".m"),
        choices=SCRIPT_NAMES,
        help=" or ".join(SCRIPT_NAMES),
    )
    parser.add_argument(
        "data",
        metavar="DATA",
        type=Path,
        nargs="?",
        help="a table with the label in its last column (default: a synthetic sample)",
    )
    parser.add_argument(
        "--predict",
        metavar="VALUE",
        type=float,
        nargs="+",
        help="the features to predict at (default: 1650 3 for ex1_multi, else the means)",
    )
    parser.add_argument(
        "--out",
        metavar="DIR",
        type=Path,
        default=Path(),
        help="where to save the plots (default: the working folder)",
    )


def run_command(args: argparse.Namespace) -> int:
    script = getattr(import_module(f"octave_port.mirrors.{args.script}"), args.script)
    with warnings.catch_warnings():
        warnings.showwarning = _print_warning
        screen = script(args.data, args.predict, out=args.out)
    # Standard output carries only what the script prints, as in Octave.
    sys.stdout.flush()
    for path in screen.figures:
        print(f"Saved {path}", file=sys.stderr)
    return EXIT_SUCCESS


def _print_warning(message: Warning | str, *args: object, **kwargs: object) -> None:
    """Print `message` as Octave does, without the source location in the other arguments."""
    print(f"warning: {message}", file=sys.stderr)
