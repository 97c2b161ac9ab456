"""`octave-port record`: save the outcomes of references for replay."""

import argparse
from functools import partial
from pathlib import Path

from octave_port.cli.exit_codes import EXIT_SUCCESS
from octave_port.cli.options.common import (
    CASE_OPTIONS,
    PAIR_OPTIONS,
    add_check_options,
    add_project_options,
    get_explicit_options,
)
from octave_port.errors import InputError


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.usage = (
        "%(prog)s [NAME ...] [options]\n       %(prog)s REF.m [PORT.py] --out FILE [options]"
    )
    parser.add_argument("targets", nargs="*", metavar="NAME | REF.m", help="what to record")
    parser.add_argument("--out", type=Path, metavar="FILE", help="where to save that of REF.m")
    add_check_options(parser)
    add_project_options(parser)


def run_command(args: argparse.Namespace) -> int:
    from octave_port.api import record
    from octave_port.execution.progress import show_progress
    from octave_port.project.selection import select_project
    from octave_port.report.project import format_recording

    options = get_explicit_options(args, *CASE_OPTIONS)
    pair_options = get_explicit_options(args, *PAIR_OPTIONS)
    if args.targets and args.targets[0].endswith(".m"):
        if not args.out or len(args.targets) > 2 or args.config or args.mirrors:
            raise InputError("record one function as: record REF.m --out FILE")
        reference, port = args.targets[0], (args.targets[1:] or [None])[0]
        recorders = {args.out: partial(record, reference, out=args.out, port=port, **pair_options)}
    else:
        if args.out or pair_options:
            raise InputError(
                "--call, --calls-from, --compare, --inputs, --stdin and --out go with a reference: "
                "record REF.m --out FILE"
            )
        project = select_project(args.config, args.mirrors)
        if project.is_mirror_project and not args.mirrors:
            raise InputError("there is no octave-port.toml here; `octave-port init` writes one")
        recorders = {
            project.get_recording_path(pair): partial(project.record_pair, pair)
            for pair in project.select_pairs(args.targets)
        }
    for path, record_function in recorders.items():
        with show_progress(path.stem) as progress:
            recording = record_function(progress=progress, **options)
        print(format_recording(recording, path, path.stat().st_size))
    return EXIT_SUCCESS
