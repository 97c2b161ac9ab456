"""`octave-port grade`: grade a set of submissions."""

import argparse
import os
from pathlib import Path

from octave_port.cli.exit_codes import EXIT_SUCCESS
from octave_port.cli.options.argument_types import parse_positive_int
from octave_port.cli.options.grading import add_assignment_option, add_scoring_options
from octave_port.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "submissions",
        type=Path,
        metavar="SUBMISSIONS",
        help="a folder with one subfolder, file or zip per student, or a Canvas or Moodle download",
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="where the pages and sheets go"
    )
    add_assignment_option(parser)
    add_scoring_options(parser)
    parser.add_argument(
        "--jobs",
        type=parse_positive_int,
        default=os.cpu_count() or 1,
        metavar="N",
        help="submissions to grade at once (default: one for each core)",
    )
    parser.add_argument(
        "--gradebook",
        type=Path,
        metavar="FILE",
        help="a sheet exported from Canvas or Moodle; a filled-in copy goes to DIR",
    )
    parser.add_argument(
        "--column", metavar="NAME", help="the Canvas assignment to fill, if the sheet has several"
    )
    parser.add_argument(
        "--trusted",
        action="store_true",
        help="run the code with no sandbox: it can then do whatever you can",
    )


def run_command(args: argparse.Namespace) -> int:
    from octave_port.execution.progress import show_progress
    from octave_port.execution.sandbox.backends import TrustedSandbox
    from octave_port.grading.assignment import load_assignment
    from octave_port.grading.integrations.gradebook import Gradebook
    from octave_port.grading.workflows import create_sandbox, grade_class, open_grading_run
    from octave_port.report.grading.output_directory import OutputDirectory

    if args.column and not args.gradebook:
        raise InputError("--column needs --gradebook FILE")
    if args.gradebook and args.gradebook.resolve() == (args.out / "grades.csv").resolve():
        raise InputError(f"{args.gradebook} is where the grades go; move the gradebook elsewhere")
    assignment = load_assignment(args.assignment, args.only)
    gradebook = Gradebook(args.gradebook, args.column) if args.gradebook else None
    sandbox = (
        TrustedSandbox() if args.trusted else create_sandbox(args.submissions, args.out, assignment)
    )
    with open_grading_run(args.submissions, args.out, assignment, gradebook) as grading_run:
        output_directory = OutputDirectory(args.out, grading_run, assignment)
        with output_directory.acquire_lock():
            with show_progress("Grading") as on_progress:
                grade_class(
                    grading_run,
                    args.out,
                    assignment,
                    sandbox,
                    thread_count=args.jobs,
                    timeout=args.timeout,
                    on_progress=on_progress,
                )
            print(output_directory.write_outputs(gradebook))
    return EXIT_SUCCESS
