"""`octave-port export`: write a practice recording or a Gradescope autograder."""

import argparse
from pathlib import Path

from octave_port.cli.exit_codes import EXIT_SUCCESS
from octave_port.cli.options.grading import (
    add_assignment_option,
    add_container_options,
    add_scoring_options,
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "what",
        choices=["practice", "gradescope"],
        help="a recording that students check their work against, or an autograder's zip",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="FILE", help="the file to write")
    add_assignment_option(parser)
    add_scoring_options(parser)
    add_container_options(parser)


def run_command(args: argparse.Namespace) -> int:
    from octave_port.grading.export import write_export

    write_export(
        args.what,
        args.out,
        args.assignment,
        args.only,
        call_timeout=args.timeout,
        container_timeout=args.time_limit,
        container_memory_mb=args.memory_limit,
    )
    if args.what == "practice":
        print(f"Wrote {args.out}, which holds no source and none of the graded cases.")
        print(f"Students run: octave-port selfcheck THEIR_FOLDER {args.out.name}")
    else:
        print(
            f"Wrote {args.out}. Upload it to Gradescope as the autograder; it holds the references."
        )
    return EXIT_SUCCESS
