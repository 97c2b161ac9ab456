"""Options that the grading commands share."""

import argparse
from pathlib import Path

from octave_port.cli.options.argument_types import parse_positive_float, parse_positive_int
from octave_port.execution.sandbox.limits import GRADESCOPE_MEMORY_MB
from octave_port.grading.limits import DEFAULT_TIMEOUT, GRADESCOPE_TIME_LIMIT_SECONDS


def add_assignment_option(parser: argparse.ArgumentParser) -> None:
    """Add `--assignment`."""
    parser.add_argument(
        "--assignment",
        type=Path,
        metavar="FILE.toml",
        help="the references, their inputs and points (default: exercise 1)",
    )


def add_scoring_options(parser: argparse.ArgumentParser) -> None:
    """Add `--only` and `--timeout`."""
    parser.add_argument(
        "--only", nargs="+", action="extend", metavar="NAME", help="score only these functions"
    )
    parser.add_argument(
        "--timeout",
        type=parse_positive_float,
        default=DEFAULT_TIMEOUT,
        metavar="SECONDS",
        help="for one call of a function (default: %(default)g)",
    )


def add_container_options(parser: argparse.ArgumentParser) -> None:
    """Add `--time-limit` and `--memory-limit`, which describe a Gradescope container."""
    parser.add_argument(
        "--time-limit",
        type=parse_positive_float,
        default=GRADESCOPE_TIME_LIMIT_SECONDS,
        metavar="SECONDS",
        help="the autograder timeout that is set on Gradescope (default: %(default)g)",
    )
    parser.add_argument(
        "--memory-limit",
        type=parse_positive_int,
        default=GRADESCOPE_MEMORY_MB,
        metavar="MB",
        help="the container memory that is set on Gradescope (default: %(default)d)",
    )
