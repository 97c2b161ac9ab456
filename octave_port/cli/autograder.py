"""The entry point of an exported autograder, inside Gradescope's container."""

import argparse
import sys
from pathlib import Path

from octave_port.cli.options.grading import add_container_options, add_scoring_options
from octave_port.errors import OctavePortError
from octave_port.files import write_atomic
from octave_port.grading import limits

_DESCRIPTION = (
    "What an exported autograder's `run_autograder` starts, inside Gradescope's container."
)


def main() -> None:
    """Grade the submission under the `root` argument, and write `results/results.json`."""
    from octave_port.grading.integrations.gradescope_run import RunLimits, grade_within_limits
    from octave_port.report.grading.json_results import format_gradescope_json

    parser = argparse.ArgumentParser(description=_DESCRIPTION)
    parser.add_argument("root", type=Path, help="holds source/, submission/ and results/")
    add_scoring_options(parser)
    add_container_options(parser)
    args = parser.parse_args()
    results_path = args.root / "results" / "results.json"
    try:
        grade_within_limits(
            args.root,
            args.only,
            RunLimits(args.timeout, args.time_limit, args.memory_limit * limits.MB),
            lambda result: write_atomic(results_path, format_gradescope_json(result)),
        )
    except OctavePortError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
