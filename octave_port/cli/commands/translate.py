"""`octave-port translate`: translate `.m` functions to Python and verify them."""

import argparse
import sys
from pathlib import Path

from octave_port.cli.exit_codes import EXIT_INCOMPLETE
from octave_port.cli.options.common import add_case_options, add_json_option, get_explicit_options


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "It also writes octave-port.toml and recordings, so that pytest in DIR guards the result, "
        "and never overwrites a file that you have changed. Exit codes: 0 all verified, "
        "1 one differs, 2 one could not be translated or checked."
    )
    parser.add_argument(
        "source", type=Path, metavar="FILE.m | FOLDER", help="a function, or a course's folder"
    )
    parser.add_argument(
        "--out", type=Path, required=True, metavar="DIR", help="where to write the Python"
    )
    add_case_options(parser)
    add_json_option(parser)


def run_command(args: argparse.Namespace) -> int:
    from octave_port.execution.octave_runner import start_shared_session

    start_shared_session()  # Octave starts while the other modules are imported
    from octave_port.execution.progress import show_progress
    from octave_port.report import translation
    from octave_port.translate.pipeline import translate_path
    from octave_port.translate.results import get_exit_code

    with show_progress("Translating") as progress:
        settings = get_explicit_options(args, "cases", "seed", "timeout")
        results = translate_path(args.source, args.out, args.inputs, progress=progress, **settings)
    if args.json:
        print(translation.format_translation_json(results))
    else:
        print(translation.format_translation_text(results, args.source, args.out))
    code = get_exit_code(results)
    if code == EXIT_INCOMPLETE:
        reason = translation.format_incomplete_reason(results, args.source)
        print(f"octave-port: {reason}", file=sys.stderr)
    return code
