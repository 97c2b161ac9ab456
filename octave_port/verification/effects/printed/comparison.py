"""Compare the printed numbers of two runs, and aggregate the result by statement."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, islice

import numpy as np

from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.model import Effects
from octave_port.values.model import Array
from octave_port.verification.effects.findings import EffectKind, Finding, Status
from octave_port.verification.effects.judge import Judge, Leaves
from octave_port.verification.effects.printed.alignment import Alignment, align_numbers
from octave_port.verification.effects.printed.descriptions import describe_difference, quote_line
from octave_port.verification.effects.printed.displays import has_pages
from octave_port.verification.effects.printed.divergence import (
    find_changed_wording,
    find_extra_iteration,
    find_extra_row,
)
from octave_port.verification.effects.printed.gaps import Difference, Problem
from octave_port.verification.effects.printed.leaves import build_leaves, derive_expectations
from octave_port.verification.effects.printed.messages import compare_messages
from octave_port.verification.effects.printed.pairs import NumberPairs
from octave_port.verification.effects.printed.tokenizer import has_fractions, tokenize_output
from octave_port.verification.effects.printed.tokens import OPTIONAL, Tokens
from octave_port.verification.rounding.estimates import get_pass_ratio

_ELIDED = "the port abbreviates the array with ..."
_AFTER_DIFFERENCE = "the comparison ended at an earlier difference"
_UNSTABLE = "rounding decides it"


def list_leaves(effects: Effects) -> Leaves:
    """Return the numbers that each line of the reference printed, and how often it printed."""
    return build_leaves(_tokenize_effects(effects, has_fractions(effects.printed)))


def compare_printed(expected: Effects, actual: Effects, judge: Judge) -> list[Finding]:
    """Return the findings on what was printed. The first that differs is the first divergence."""
    reads_fractions = has_fractions(expected.printed)
    expected_tokens = _tokenize_effects(expected, reads_fractions)
    actual_tokens = _tokenize_effects(actual, reads_fractions)
    pairs = NumberPairs(expected_tokens, actual_tokens, derive_expectations(expected_tokens, judge))
    alignment = align_numbers(pairs)
    if alignment.differences and any(has_pages(chunk.text) for chunk in expected.printed):
        # The port may print an N-d array whole, in NumPy's order, and not page by page.
        tokens = _tokenize_effects(expected, reads_fractions, interleaves_pages=True)
        other_pairs = NumberPairs(tokens, actual_tokens, derive_expectations(tokens, judge))
        other = align_numbers(other_pairs)
        if not other.differences or other.differences[0][1] > alignment.differences[0][1]:
            pairs, alignment = other_pairs, other
    surplus = chain(
        find_extra_iteration(pairs, alignment.steps), find_extra_row(pairs, alignment.steps)
    )
    differences = [
        *(alignment.differences or islice(surplus, 1)),
        *find_changed_wording(pairs, alignment.steps),
    ]
    differences.sort(key=lambda difference: difference.expected_index)
    return [
        *_report_differences(pairs, differences),
        *compare_messages(expected.printed, actual.printed, judge),
        *_Tally(pairs, alignment, judge).generate_findings(),
        *_report_extra_numbers(pairs.actual, alignment),
    ]


def _tokenize_effects(
    effects: Effects, reads_fractions: bool, *, interleaves_pages: bool = False
) -> Tokens:
    return tokenize_output(
        effects.printed,
        is_python=effects.outcome.language == "python",
        reads_fractions=reads_fractions,
        interleaves_pages=interleaves_pages,
    )


def _name_numbers(count: int) -> str:
    return "a printed number" if count == 1 else f"{count} printed numbers"


def _report_differences(pairs: NumberPairs, differences: list[Difference]) -> Iterator[Finding]:
    """Yield the first difference of each statement, with the count of its wrong values."""
    groups: dict[Location | None, list[Difference]] = defaultdict(list)
    for difference in differences:
        groups[pairs.expected.get_chunk(difference.expected_index).location].append(difference)
    for location, group in groups.items():
        message, cause = describe_difference(pairs, group[0])
        k = group[0].actual_index
        wrong_pairs = [(i, k) for problem, i, k in group if problem is Problem.WRONG_VALUE]
        port_location = (
            pairs.actual.get_chunk(min(k, len(pairs.actual) - 1)).location
            if len(pairs.actual)
            else None
        )
        yield Finding(
            EffectKind.PRINTED,
            Status.DIFFERS,
            _name_numbers(1),
            len(wrong_pairs),
            location,
            port_location,
            message,
            max((_measure_relative_error(pairs, i, k) for i, k in wrong_pairs), default=0.0),
            cause,
        )


def _measure_relative_error(pairs: NumberPairs, i: int, k: int) -> float:
    value, actual_value = pairs.expected.values[i], pairs.convert_value(i, k)[0]
    error = abs(value - actual_value) / (abs(value) or 1)
    return math.inf if math.isnan(error) else error


def _report_extra_numbers(actual: Tokens, alignment: Alignment) -> Iterator[Finding]:
    indices = [k for step in alignment.steps for k in step.extra_indices]
    if indices:
        name = "an extra number" if len(indices) == 1 else f"{len(indices)} extra numbers"
        number, line = actual.get_spelling(indices[0]), quote_line(actual, indices[0])
        message = f"only the port prints {number}, in {line}"
        location = actual.get_chunk(indices[0]).location
        yield Finding(EffectKind.PRINTED, Status.NOTE, name, len(indices), None, location, message)


class _Tally:
    """The status of each of the reference's numbers that is neither wording nor a difference."""

    def __init__(self, pairs: NumberPairs, alignment: Alignment, judge: Judge) -> None:
        self._pairs, self._judge = pairs, judge
        expected = pairs.expected
        self._values = np.array(expected.values)
        self._is_counted = np.array(expected.flags, int) & OPTIONAL == 0
        # For each number: the index of its counterpart or -1, and why it is not compared.
        self._partners = np.full(len(expected), -1)
        self._reasons = np.full(len(expected), "", object)
        self._reasons[alignment.end_index :] = _AFTER_DIFFERENCE
        for indices in alignment.elided_ranges:
            self._reasons[indices.start : indices.stop] = _ELIDED
        paired = [step[:2] for step in alignment.steps if step.is_pair and step[0] < len(expected)]
        paired += [pair for step in alignment.steps for pair in step.optional_pairs]
        for problem, i, k in alignment.differences:
            self._is_counted[i] &= problem in (Problem.LONGER_ARRAY, Problem.LONGER_LOOP)
            # The judge notes a gross error. A later one may be of a misaligned pair.
            if problem is Problem.WRONG_VALUE and i == alignment.differences[0].expected_index:
                paired.append((i, k))
        self._actual_values, self._resolutions = self._values.copy(), np.zeros(len(expected))
        if paired:
            indices_array, partners = np.array(paired).T
            self._partners[indices_array] = partners
            converted = np.array([pairs.convert_value(i, k) for i, k in paired])
            self._actual_values[indices_array], self._resolutions[indices_array] = converted.T

    def generate_findings(self) -> Iterator[Finding]:
        """Yield one finding for each statement and status."""
        counts: Counter[tuple[Location | None, str]] = Counter()
        findings: dict[tuple[Location | None, str], tuple[int, Status, float]] = {}
        for key, indices in self._pairs.expectations.leaf_indices.items():
            statuses, error = self._judge_leaf(key, indices)
            is_counted = self._is_counted[indices]
            indices, statuses = indices[is_counted], statuses[is_counted]
            reasons = self._reasons[indices]
            for reason in set(reasons.tolist()):
                is_selected = reasons == reason
                first = int(indices[is_selected][0])
                location = self._pairs.expected.get_chunk(first).location
                group = (None if reason == _AFTER_DIFFERENCE else location), reason
                status = Status.NOT_COMPARED if reason else Status(statuses[is_selected].max())
                earlier = findings.get(group, (first, status, 0.0))
                findings[group] = (
                    min(earlier[0], first),
                    max(earlier[1], status),
                    max(earlier[2], error),
                )
                counts[group] += int(is_selected.sum())
        for group, (first, status, error) in sorted(findings.items(), key=lambda item: item[1][0]):
            partner = self._partners[first]
            yield Finding(
                EffectKind.PRINTED,
                status,
                _name_numbers(counts[group]),
                counts[group],
                self._pairs.expected.get_chunk(first).location,
                self._pairs.actual.get_chunk(partner).location if partner >= 0 else None,
                group[1],
                0.0 if group[1] else error,
            )

    def _judge_leaf(self, key: str, indices: Array) -> tuple[Array, float]:
        """Return the statuses of a leaf and its error, and store why entries are not compared."""
        values, actual_values = self._values[indices], self._actual_values[indices]
        judgement = self._judge.judge_entries(
            key, values, actual_values, self._resolutions[indices], is_per_entry=True
        )
        is_skipped = (judgement.statuses >= Status.NOT_COMPARED) | (self._partners[indices] < 0)
        is_skipped |= self._pairs.expectations.max_errors[indices] == np.inf
        skipped = indices[is_skipped & (self._reasons[indices] == "")]
        reason = judgement.reason or self._judge.describe_variation(key) or _UNSTABLE
        self._reasons[skipped] = reason
        # The error of printing is not one of the port, so only that beyond it counts.
        with np.errstate(all="ignore"):
            errors = (np.abs(values - actual_values) - self._resolutions[indices]) / np.abs(values)
        is_measured = ~(is_skipped | self._pairs.expectations.is_omittable[indices])
        # Past this ratio, a number agrees only as a residual, which has no digits of its own.
        is_measured &= errors <= get_pass_ratio(values)
        return judgement.statuses, float(errors.max(initial=0, where=is_measured))
