"""`octave-port fit`: fit a linear model to a data file."""

import argparse
from pathlib import Path

from octave_port.cli.exit_codes import EXIT_SUCCESS
from octave_port.cli.options.argument_types import parse_positive_float, parse_positive_int
from octave_port.cli.options.common import add_json_option


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "data", metavar="DATA", type=Path, help="a table of numbers: text, CSV or .xlsx"
    )
    parser.add_argument(
        "--predict", metavar="VALUE", type=float, nargs="+", help="one value for each feature"
    )
    parser.add_argument(
        "--target",
        metavar="COLUMN",
        help="the column to predict, by name or by number from 1 (default: the last)",
    )
    parser.add_argument(
        "--method",
        choices=["normal", "descent", "both"],
        default="normal",
        help="the normal equation (the default), gradient descent, or both compared",
    )
    parser.add_argument(
        "--alpha",
        metavar="A",
        type=parse_positive_float,
        help="the descent's learning rate (default: a safe one for the data)",
    )
    parser.add_argument(
        "--iters",
        metavar="N",
        type=parse_positive_int,
        help="the descent's steps (default: as many as it needs)",
    )
    parser.add_argument(
        "--plot",
        metavar="FILE",
        type=Path,
        help="draw the convergence and actual against predicted (.png, .jpg, .svg or .pdf)",
    )
    add_json_option(parser)


def run_command(args: argparse.Namespace) -> int:
    from octave_port.fitting.fit import fit
    from octave_port.report.fit import format_fit_json, format_fit_text

    result = fit(
        args.data,
        predict=args.predict,
        target=args.target,
        method=args.method,
        alpha=args.alpha,
        iters=args.iters,
        plot=args.plot,
    )
    print(format_fit_json(result) if args.json else format_fit_text(result))
    return EXIT_SUCCESS
