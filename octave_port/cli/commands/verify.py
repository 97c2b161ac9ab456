"""`octave-port verify`: compare ports with their references."""

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from octave_port.cli.options.common import (
    CASE_OPTIONS,
    PAIR_OPTIONS,
    add_check_options,
    add_json_option,
    add_project_options,
    get_explicit_options,
)
from octave_port.errors import InputError

if TYPE_CHECKING:
    from octave_port.verification.verdict import Summary

_CHECK_OPTIONS = (*CASE_OPTIONS, "vectors")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [NAME ...] [options]\n       %(prog)s REF.m PORT.py [options]"
    parser.epilog = (
        "Without REF.m it checks the pairs in octave-port.toml, or octave-port's own mirrors if "
        "there is no such file. Exit codes: 0 all agree, 1 one differs, 2 it could not check."
    )
    parser.add_argument(
        "targets",
        nargs="*",
        metavar="NAME | REF.m PORT.py",
        help="what to check; REF.m is a function or a script, and the port may also be "
        "PORT.py:name, a notebook or a second .m file",
    )
    add_check_options(parser)
    parser.add_argument(
        "--vectors", choices=["2d", "flat"], help="pass vectors to Python as 2-D (default) or 1-D"
    )
    parser.add_argument(
        "--replay",
        nargs="?",
        const=True,
        metavar="FILE",
        help="check against the project's recordings, or against FILE, with no Octave",
    )
    add_project_options(parser)
    add_json_option(parser)
    parser.add_argument("--html", type=Path, metavar="FILE", help="also write the report as a page")


def run_command(args: argparse.Namespace) -> int:
    from octave_port.report.verdict_page import validate_page_path, write_verdict_page

    is_pair = any(target.endswith((".m", ".py", ".ipynb")) for target in args.targets)
    if args.html:
        validate_page_path(args.html)
    if not args.replay:
        _start_octave()
    from octave_port.report.verdict_json import format_summary_json
    from octave_port.report.verdict_text import print_summary

    summary = _run_pair_check(args) if is_pair else _run_project_check(args)
    if args.json:
        print(format_summary_json(summary))
        for verdict in summary.verdicts:
            if verdict.reason:
                print(f"octave-port: {verdict.reason}", file=sys.stderr)
    else:
        print_summary(summary)
    if args.html:
        write_verdict_page(args.html, summary)
    return summary.exit_code


def _start_octave() -> None:
    """Start Octave in the background, so that its start-up overlaps the remaining imports."""
    from octave_port.execution.octave_runner import start_shared_session

    start_shared_session()


def _run_pair_check(args: argparse.Namespace) -> "Summary":
    """Validate the options for `verify REF.m PORT.py`, and return the result of that check."""
    from octave_port.execution.progress import show_progress
    from octave_port.project.single_pair import check_single_pair

    is_reversed = args.targets[0].endswith((".py", ".ipynb"))
    if len(args.targets) != 2 or is_reversed or args.config or args.mirrors:
        raise InputError("check one pair as: verify REF.m PORT.py")
    if args.replay is True:
        raise InputError("with REF.m and PORT.py, name the recording: --replay FILE")
    reference, port = args.targets
    options = get_explicit_options(args, "replay", *PAIR_OPTIONS, *_CHECK_OPTIONS)
    with show_progress(Path(reference).stem) as progress:
        return check_single_pair(reference, port, progress, options, catch_input_errors=args.json)


def _run_project_check(args: argparse.Namespace) -> "Summary":
    """Validate the options for `verify [NAME ...]`, and return the result of that check."""
    from octave_port.execution.progress import show_progress
    from octave_port.project.selection import check_project, select_project

    if get_explicit_options(args, *PAIR_OPTIONS) or isinstance(args.replay, str):
        raise InputError(
            "--call, --calls-from, --compare, --inputs, --stdin and --replay FILE "
            "go with a pair: verify REF.m PORT.py ...; "
            "in a project, names go first: verify NAME --replay"
        )
    project = select_project(args.config, args.mirrors)
    with show_progress("Checking") as progress:
        return check_project(
            project,
            args.targets,
            bool(args.replay),
            progress,
            get_explicit_options(args, *_CHECK_OPTIONS),
        )
