"""Measure the accuracy of `verify`. Exits 1 if a label or a verdict is wrong."""

import argparse
from pathlib import Path

from benchmarks.accuracy.allclose import report_allclose
from benchmarks.accuracy.checks import RunOptions, run_checks
from benchmarks.accuracy.labels import report_labels
from benchmarks.accuracy.mutants import load_equivalent_mutants, report_mutants, sample_mutants
from benchmarks.accuracy.pairs import load_pairs, resolve_set_path
from benchmarks.accuracy.verdicts import list_checks, report_verdicts
from octave_port.errors import InputError


def parse_count(text: str) -> int:
    if (count := int(text)) < 1:
        raise argparse.ArgumentTypeError(f"expected a positive integer, not {text}")
    return count


def build_parser() -> argparse.ArgumentParser:
    selection = argparse.ArgumentParser(add_help=False)
    selection.add_argument("set", metavar="SET", help="a set, SET/SUBJECT, or a path")
    selection.add_argument("--only", nargs="+", metavar="NAME", help="only these pairs")
    running = argparse.ArgumentParser(add_help=False, parents=[selection])
    running.add_argument("--jobs", type=parse_count, default=1, help="worker processes")
    running.add_argument("--results", type=Path, help="default: build/accuracy/COMMAND-SET.jsonl")
    running.add_argument("--resume", action="store_true", help="reuse the lines in --results")

    parser = argparse.ArgumentParser(prog="python -m benchmarks.accuracy", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("labels", parents=[selection], help="validate labels on the witnesses")
    verify = commands.add_parser("verify", parents=[running], help="false alarms and bugs caught")
    seed_options = {"nargs": "*", "type": int, "metavar": "SEED", "help": "default: %(default)s"}
    verify.add_argument("--faithful-seeds", default=[0, 1, 2], **seed_options)
    verify.add_argument("--faulty-seeds", default=[0], **seed_options)
    verify.add_argument("--replay", action="store_true", help="also record and replay each check")
    mutants = commands.add_parser("mutants", parents=[running], help="the mutation score")
    mutants.add_argument("--count", type=parse_count, default=200, help="default: %(default)s")
    mutants.add_argument("--seed", type=int, default=0, help="of the sample and of each check")
    allclose = commands.add_parser("allclose", help="the test suite's pairs, beside np.allclose")
    allclose.add_argument("seeds", nargs="+", type=int, metavar="SEED")
    return parser


def run_command(arguments: argparse.Namespace) -> bool:
    """Print the command's report, and return whether it found nothing wrong."""
    if arguments.command == "allclose":
        return report_allclose(arguments.seeds)
    set_path = resolve_set_path(arguments.set)
    pairs = load_pairs(set_path)
    if arguments.only:
        if unknown_names := set(arguments.only) - {pair.name for pair in pairs}:
            raise InputError(f"{set_path} has no pair {', '.join(sorted(unknown_names))}")
        pairs = [pair for pair in pairs if pair.name in arguments.only]
    if arguments.command == "labels":
        return report_labels(pairs)
    default_path = Path("build", "accuracy", f"{arguments.command}-{set_path.stem}.jsonl")
    options = RunOptions(arguments.results or default_path, arguments.jobs, arguments.resume)
    if arguments.command == "mutants":
        sample = sample_mutants(pairs, arguments.count, arguments.seed)
        return report_mutants(sample, load_equivalent_mutants(set_path), arguments.seed, options)
    checks = list_checks(pairs, arguments.faithful_seeds, arguments.faulty_seeds, arguments.replay)
    if not checks:
        raise InputError("--faithful-seeds and --faulty-seeds are both empty")
    return report_verdicts(run_checks(checks, options))


def main() -> int:
    parser = build_parser()
    try:
        return int(not run_command(parser.parse_args()))
    except InputError as error:
        parser.error(str(error))


if __name__ == "__main__":
    raise SystemExit(main())
