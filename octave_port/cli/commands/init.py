"""`octave-port init`: pair references with ports in `octave-port.toml`."""

import argparse
from pathlib import Path

from octave_port.cli.exit_codes import EXIT_SUCCESS
from octave_port.defaults import CONFIG_NAME


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("reference_dir", type=Path, metavar="REF_DIR", help="the .m files")
    parser.add_argument("port_dir", type=Path, metavar="PORT_DIR", help="their Python ports")
    parser.add_argument(
        "--path",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="a directory with more of the references' helpers; repeatable",
    )
    parser.add_argument(
        "--config",
        type=Path,
        default=Path(CONFIG_NAME),
        metavar="FILE",
        help=f"the file to write, or to add new pairs to ({CONFIG_NAME})",
    )


def run_command(args: argparse.Namespace) -> int:
    from octave_port.execution.progress import show_progress
    from octave_port.project.pairing import initialize_project
    from octave_port.report.project import format_pairing

    with show_progress("Inferring inputs") as progress:
        pairing = initialize_project(
            args.reference_dir, args.port_dir, args.config, args.path, progress
        )
    print(format_pairing(pairing, args.config))
    return EXIT_SUCCESS
