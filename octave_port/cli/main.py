"""The `octave-port` command: dispatch to a subcommand, and convert errors to exit codes."""

import argparse
import atexit
import gc
import io
import os
import re
import signal
import sys
from collections.abc import Sequence
from importlib import import_module

from octave_port.cli.exit_codes import EXIT_INCOMPLETE, EXIT_INTERRUPTED
from octave_port.errors import OctavePortError

COMMANDS = {
    "verify": "check that Python ports give the same outputs as their Octave originals",
    "init": "pair .m files with their ports in octave-port.toml",
    "record": "save Octave's outcomes, to check against later without Octave",
    "translate": "translate .m functions to Python and verify the result",
    "grade": "grade a class's Octave and Python submissions",
    "export": "make a practice recording for students, or a Gradescope autograder",
    "selfcheck": "check your own work against an instructor's practice recording",
    "fit": "fit a linear model to a data file",
    "run": "run one of the exercise's scripts",
    "doctor": "say which Octave and BLAS were found, and what is missing",
}
# Allocations between collections. Imports and batches create many objects and little garbage.
_GC_THRESHOLD = 50_000


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    """Return the options in `argv`. Only that command's module is imported, for start-up time."""
    parser = argparse.ArgumentParser(
        prog="octave-port",
        description="Move course code from Octave to Python, with proof that it still agrees.",
        epilog="Exit codes: 0 all is well, 1 something differs, 2 it could not be done or checked.",
    )
    subparsers = parser.add_subparsers(required=True, metavar="COMMAND", dest="command")
    command_parsers = {
        name: subparsers.add_parser(name, help=summary, description=summary)
        for name, summary in COMMANDS.items()
    }
    if not argv or argv[0] not in command_parsers:
        parser.parse_args(argv[:1] or ["--help"])  # prints the help or the usage error, and exits
    module = import_module(f"octave_port.cli.commands.{argv[0]}")
    command_parser = command_parsers[argv[0]]
    module.add_arguments(command_parser)
    command_parser.set_defaults(run_command=module.run_command)
    # Before Python 3.14, argparse parses -1e3 as an option.
    command_parser._negative_number_matcher = re.compile(r"-\.?\d")
    return command_parser.parse_intermixed_args(argv[1:])


def main(argv: Sequence[str] | None = None) -> int:
    """Run the command in `argv`, by default that of this process, and return its exit code."""
    args = parse_arguments(sys.argv[1:] if argv is None else argv)
    if argv is None:
        _configure_process()
    try:
        return int(args.run_command(args))
    except OctavePortError as error:
        message = str(error)
    except BrokenPipeError:  # the reader, such as `head`, closed the pipe
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return EXIT_INCOMPLETE
    except OSError as error:
        message = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except KeyboardInterrupt:
        print("octave-port: interrupted", file=sys.stderr)
        return EXIT_INTERRUPTED
    print(f"octave-port: {message}", file=sys.stderr)
    return EXIT_INCOMPLETE


def _configure_process() -> None:
    """Configure garbage collection, signals and standard output for a command-line process."""
    gc.set_threshold(_GC_THRESHOLD)
    atexit.register(gc.freeze)  # the final collection would otherwise traverse every object
    # A cancelled CI job or a closed terminal then cleans up as Ctrl-C does.
    for signal_number in {signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)}:
        if signal.getsignal(signal_number) is signal.SIG_DFL:  # not under nohup
            signal.signal(signal_number, signal.default_int_handler)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
