"""`octave-port doctor`: report which dependencies are installed."""

import argparse

from octave_port.cli.exit_codes import EXIT_INCOMPLETE, EXIT_SUCCESS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exits 2 if a live check cannot run here."


def run_command(args: argparse.Namespace) -> int:
    from octave_port.project.doctor import inspect_dependencies
    from octave_port.report.project import format_diagnostics

    diagnostics = list(inspect_dependencies())
    print(format_diagnostics(diagnostics))
    if any(diagnostic.remedy and diagnostic.is_required for diagnostic in diagnostics):
        return EXIT_INCOMPLETE
    return EXIT_SUCCESS
