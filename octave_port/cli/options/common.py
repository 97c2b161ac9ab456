"""Options for JSON output, case generation and project selection."""

import argparse
from pathlib import Path
from typing import Any

from octave_port.cli.options.argument_types import (
    parse_nonnegative_int,
    parse_positive_float,
    parse_positive_int,
)
from octave_port.defaults import (
    CONFIG_NAME,
    DEFAULT_CASE_COUNT,
    DEFAULT_SCRIPT_TIMEOUT,
    DEFAULT_SEED,
    DEFAULT_TIMEOUT,
)

# By argument name: the options that describe one function, and those that also apply to a project.
PAIR_OPTIONS = ("inputs", "calls", "calls_from", "compare", "stdin")
CASE_OPTIONS = ("path", "cases", "seed", "timeout")


class _JoinClauses(argparse.Action):
    """Join the values of a repeated option with commas, so that no clause is dropped."""

    def __call__(
        self,
        parser: argparse.ArgumentParser,
        namespace: argparse.Namespace,
        values: object,
        option_string: str | None = None,
    ) -> None:
        previous = getattr(namespace, self.dest)
        setattr(namespace, self.dest, f"{previous}, {values}" if previous else values)


def add_json_option(parser: argparse.ArgumentParser) -> None:
    """Add `--json`."""
    parser.add_argument("--json", action="store_true", help="print only JSON")


def add_case_options(parser: argparse.ArgumentParser) -> None:
    """Add `--inputs`, `--cases`, `--seed` and `--timeout`.

    Their default is None, so that the values in `octave-port.toml` apply.
    """
    parser.add_argument(
        "--inputs",
        help="the arguments in order, as in 'X[m,n], y[m,1], alpha in 0..1, k in int 1..5 "
        "where m > n' (inferred)",
    )
    parser.add_argument(
        "--cases",
        type=parse_positive_int,
        metavar="N",
        help=f"cases a function ({DEFAULT_CASE_COUNT})",
    )
    parser.add_argument(
        "--seed", type=parse_nonnegative_int, metavar="S", help=f"picks the cases ({DEFAULT_SEED})"
    )
    parser.add_argument(
        "--timeout",
        type=parse_positive_float,
        metavar="SECONDS",
        help=f"the time allowed for one call ({DEFAULT_TIMEOUT:g}) or one script "
        f"({DEFAULT_SCRIPT_TIMEOUT:g}); a step gets 30 times that",
    )


def add_check_options(parser: argparse.ArgumentParser) -> None:
    """Add the options in PAIR_OPTIONS and CASE_OPTIONS, which `verify` and `record` share."""
    add_case_options(parser)
    parser.add_argument(
        "--call",
        action="append",
        dest="calls",
        metavar="CALL",
        help="a fixed call in Octave syntax, as in 'valid_date(1900, 2, 29)'; repeatable",
    )
    parser.add_argument(
        "--calls-from",
        action="append",
        metavar="SCRIPT.m",
        help="run this script, and check its calls of the function and variations of them; "
        "repeatable",
    )
    parser.add_argument(
        "--compare",
        action=_JoinClauses,
        metavar="CLAUSES",
        help="which answers are equivalent, as in 'U V up to sign, p up to order, idx from 0'",
    )
    parser.add_argument(
        "--path",
        action="append",
        metavar="DIR",
        help="a directory with more of the reference's helpers; repeatable",
    )
    parser.add_argument(
        "--stdin", metavar="FILE", help="the answers to a script's input and menu, one on each line"
    )


def add_project_options(parser: argparse.ArgumentParser) -> None:
    """Add the mutually exclusive `--config` and `--mirrors`."""
    project_group = parser.add_mutually_exclusive_group()
    project_group.add_argument(
        "--config", type=Path, metavar="FILE", help=f"the project's pairs ({CONFIG_NAME})"
    )
    project_group.add_argument(
        "--mirrors", action="store_true", help="take octave-port's own functions, not the project's"
    )


def get_explicit_options(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Return the options among `names` that the command line sets, by name."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}
