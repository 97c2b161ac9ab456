"""False alarms on the faithful ports, and bugs caught in the faulty ones."""

import json
import statistics
from collections.abc import Iterable, Iterator, Sequence

from benchmarks.accuracy.checks import Check, Result
from benchmarks.accuracy.pairs import LabelledPair


def list_checks(
    pairs: Sequence[LabelledPair],
    faithful_seeds: Sequence[int],
    faulty_seeds: Sequence[int],
    includes_replay: bool,
) -> list[Check]:
    """Return a check of each port of `pairs` under each of its seeds."""
    return [
        Check(pair, port_name, source, seed, includes_replay)
        for pair in pairs
        for port_name, source, seeds in [
            ("faithful", pair.python, faithful_seeds),
            ("faulty", pair.faulty, faulty_seeds),
        ]
        for seed in seeds
    ]


def count_verdicts(results: Iterable[Result], verdict: str) -> str:
    """Return how many of `results` have `verdict`, as in `3 of 60`."""
    verdicts = [result["verdict"] for result in results]
    return f"{verdicts.count(verdict)} of {len(verdicts)}"


def format_table(rows: dict[str, str]) -> str:
    """Return `rows` as a Markdown table."""
    lines = [f"| {name} | {value} |" for name, value in rows.items()]
    return "\n".join(["| Measure | Result |", "| --- | --- |", *lines])


def _describe_results(
    title: str, entries: Sequence[tuple[Check, Result]], keys: Sequence[str]
) -> Iterator[str]:
    """Yield a section with the values at `keys` of each result, beside any planted mistake."""
    if entries:
        yield f"### {title}\n"
    for check, result in entries:
        yield f"- {check.pair.name}, {check.port_name}, seed {check.seed}: {result['verdict']}"
        if check.port_name == "faulty":
            yield f"  - {'subtle ' if check.pair.subtle else ''}mistake: {check.pair.mistake}"
        for key in keys:
            if value := result.get(key):
                yield f"  - {key}: {value if isinstance(value, str) else json.dumps(value)}"
    if entries:
        yield ""


def report_verdicts(entries: Sequence[tuple[Check, Result]]) -> bool:
    """Print what needs review and the totals. Return whether every verdict is right."""
    faithful = [(c, r) for c, r in entries if c.port_name == "faithful"]
    faulty = [(c, r) for c, r in entries if c.port_name == "faulty"]
    alarms = [(c, r) for c, r in faithful if r["verdict"] in ("differs", "unchecked")]
    caught = [(c, r) for c, r in faulty if r["verdict"] == "differs"]
    missed = [
        (c, {**r, "unreached_lines": (r.get("coverage") or {}).get("unreached_lines")})
        for c, r in faulty
        if r["verdict"] != "differs"
    ]
    replayed = [(c, {**r, "replay": r["replay"]["verdict"]}) for c, r in entries if r["replay"]]
    inconsistent = [(c, r) for c, r in replayed if r["verdict"] != r["replay"]]
    for section in [
        ("Causes to review", caught, ["cause", "divergence"]),
        ("Faithful ports that did not pass", alarms, ["reason", "cause", "counterexample"]),
        ("Bugs missed", missed, ["reason", "unreached_lines", "coverage", "notes"]),
        ("Replays with another verdict", inconsistent, ["replay"]),
    ]:
        for line in _describe_results(*section):
            print(line)
    seconds = [result["seconds"] for _, result in entries]
    rows = {
        "False alarms": count_verdicts((r for _, r in faithful), "differs"),
        "Faithful ports unchecked": count_verdicts((r for _, r in faithful), "unchecked"),
        "Bugs caught": count_verdicts((r for _, r in faulty), "differs"),
        "Subtle bugs caught": count_verdicts((r for c, r in faulty if c.pair.subtle), "differs"),
        "Faulty ports unchecked": count_verdicts((r for _, r in faulty), "unchecked"),
        "Misses with unreached lines": str(sum(bool(r["unreached_lines"]) for _, r in missed)),
        "Caught with a cause": f"{sum(bool(r['cause']) for _, r in caught)} of {len(caught)}",
        "Median and longest check": f"{statistics.median(seconds):.1f} s, {max(seconds):.1f} s",
    }
    if replayed:
        rows["Replays with another verdict"] = f"{len(inconsistent)} of {len(replayed)}"
    print(format_table(rows))
    return not (alarms or missed or inconsistent)
