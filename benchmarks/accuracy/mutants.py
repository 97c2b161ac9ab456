"""The share of a seeded sample of mutants of the faithful ports that `verify` detects."""

import random
from collections.abc import Sequence
from pathlib import Path

from benchmarks.accuracy.checks import Check, RunOptions, run_checks
from benchmarks.accuracy.mutation import Mutant, generate_mutants
from benchmarks.accuracy.pairs import LabelledPair, read_toml
from benchmarks.accuracy.verdicts import count_verdicts, format_table

# Seconds for one call. A mutated loop may never end, and no faithful port comes near this.
MUTANT_TIMEOUT = 2.0


def load_equivalent_mutants(set_path: Path) -> dict[str, str]:
    """Return the reason for each mutant in the set's `mutants/equivalent.toml`, by identifier."""
    path = (set_path if set_path.is_dir() else set_path.parent) / "mutants" / "equivalent.toml"
    return read_toml(path) if path.exists() else {}


def sample_mutants(
    pairs: Sequence[LabelledPair], count: int, seed: int
) -> list[tuple[LabelledPair, Mutant]]:
    """Return up to `count` mutants, drawn uniformly. A larger `count` extends the same sample."""
    mutants = [(pair, mutant) for pair in pairs for mutant in generate_mutants(pair.python)]
    random.Random(seed).shuffle(mutants)
    return mutants[:count]


def report_mutants(
    sample: Sequence[tuple[LabelledPair, Mutant]],
    equivalent_mutants: dict[str, str],
    seed: int,
    options: RunOptions,
) -> bool:
    """Print the survivors and the score. Return whether each verdict agrees with the labels."""
    checks = [
        Check(pair, f"{pair.name}-{mutant.digest}", mutant.source, seed, timeout=MUTANT_TIMEOUT)
        for pair, mutant in sample
    ]
    scored, equivalent, is_consistent = [], [], True
    for (_, mutant), (check, result) in zip(sample, run_checks(checks, options), strict=True):
        is_equivalent = check.port_name in equivalent_mutants
        (equivalent if is_equivalent else scored).append((mutant.kind, result))
        if is_equivalent == (result["verdict"] == "differs"):
            is_consistent = False
            title = "Labelled equivalent" if is_equivalent else "Survivor"
            print(f"{title}: {check.port_name} ({mutant.kind}): {result['verdict']}")
            print(*filter(None, [result["reason"], mutant.format_diff()]), "", sep="\n")
    results = [result for _, result in scored]
    rows = {"Mutants caught": count_verdicts(results, "differs")}
    for kind in sorted({kind for kind, _ in scored}):
        rows[f"Caught, {kind}"] = count_verdicts((r for k, r in scored if k == kind), "differs")
    failures = [result["counterexample"] for result in results if result["counterexample"]]
    rows["Caught by a timeout"] = str(sum(f["port"]["status"] == "timeout" for f in failures))
    rows["Unchecked"] = count_verdicts(results, "unchecked")
    rows["Labelled equivalent, and not scored"] = str(len(equivalent))
    rows["False alarms on those"] = count_verdicts((r for _, r in equivalent), "differs")
    print(format_table(rows))
    return is_consistent
