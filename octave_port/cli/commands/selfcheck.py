"""`octave-port selfcheck`: grade one submission against a practice recording."""

import argparse
from pathlib import Path

from octave_port.cli.exit_codes import EXIT_DIFFERS, EXIT_INCOMPLETE, EXIT_SUCCESS
from octave_port.cli.options.common import add_json_option
from octave_port.cli.options.grading import add_scoring_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "submission",
        type=Path,
        metavar="WORK",
        help="your own folder, file or zip; it runs with no sandbox",
    )
    parser.add_argument(
        "recording", type=Path, metavar="RECORDING", help="the practice file from your instructor"
    )
    add_scoring_options(parser)
    add_json_option(parser)


def run_command(args: argparse.Namespace) -> int:
    from octave_port.grading.workflows import run_selfcheck
    from octave_port.report.grading.json_results import format_submission_json
    from octave_port.report.grading.text import format_submission_result

    result = run_selfcheck(args.submission, args.recording, args.only, args.timeout)
    print(format_submission_json(result) if args.json else format_submission_result(result))
    statuses = {function.status for function in result.functions.values()}
    if statuses - {"passed", "review"}:
        return EXIT_DIFFERS
    return EXIT_INCOMPLETE if result.needs_review else EXIT_SUCCESS
