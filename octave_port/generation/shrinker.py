"""Make a failing case smaller, one batch of proposals at a time."""

from collections.abc import Callable
from itertools import islice
from typing import Protocol, TypeVar

import numpy as np

from octave_port.generation.kinds.leaves import Leaf, list_leaves
from octave_port.generation.kinds.samples import needs_variables
from octave_port.generation.kinds.text import ALPHABET
from octave_port.generation.limits import LARGE_CASE_ELEMENTS
from octave_port.generation.shrinking.proposals import (
    list_used_indices,
    list_variable_values,
    propose_samples,
)
from octave_port.generation.sizes import MAX_RANDOM_LENGTH, count_case_elements
from octave_port.spec.model import InputSpec, Sample
from octave_port.values.arguments import Argument, Case
from octave_port.values.model import Array, CharArray, SparseMatrix
from octave_port.values.traversal import count_elements

# Each round is a batch on both sides, so these bound the time of shrinking.
MAX_ROUNDS = 30
MIN_PROPOSALS, MAX_PROPOSALS = 10, 300
MAX_ELEMENTS_PER_ROUND = 1_000_000
# A round of a case past LARGE_CASE_ELEMENTS takes seconds, and later ones gain little: its spec
# allows no small shape, and the first round already simplifies every entry.
MAX_LARGE_CASE_ROUNDS = 1
# A case past the random sizes may take much work. It gets this many proposals for each size name,
# and as many that simplify entire arrays, in fewer rounds.
LARGE_SIZE_PROPOSALS, MAX_LARGE_SIZE_ROUNDS = 24, 12
# Nearly every random text is shorter.
MAX_SHORT_TEXT_LENGTH = 100
# The leading numbers whose digits count toward complexity: more than a report prints.
MAX_MEASURED_NUMBERS = 200
# For each byte, its index in ALPHABET, or a larger number if it is not there.
_CHARACTER_RANKS = np.arange(256.0) + len(ALPHABET)
_CHARACTER_RANKS[list(ALPHABET.encode())] = range(len(ALPHABET))


class _HasSample(Protocol):
    @property
    def sample(self) -> Sample: ...


Failure = TypeVar("Failure", bound=_HasSample)


def measure_complexity(case: Case) -> tuple[int, int, float]:
    """Return a key that is lower for a case with fewer numbers, then digits, then magnitude.

    A character counts as a number, and so does each part of a complex number.
    """
    parts = [_list_numbers(leaf) for argument in case for leaf in list_leaves(argument)]
    numbers = np.concatenate(parts or [np.empty(0)])
    magnitudes = np.abs(numbers[np.isfinite(numbers)], dtype=float)
    texts = map(repr, numbers[:MAX_MEASURED_NUMBERS].tolist())
    digit_count = sum(len(text.removesuffix(".0")) for text in texts)
    return numbers.size, digit_count, float(magnitudes.sum())


def _list_numbers(leaf: Leaf) -> Array:
    """Return the real numbers that stand for `leaf` in a complexity."""
    if isinstance(leaf, CharArray):
        return np.ravel(_CHARACTER_RANKS[leaf.codes])
    if isinstance(leaf, SparseMatrix):  # the zeros make a smaller shape simpler
        return np.concatenate([_list_numbers(leaf.data), np.zeros(sum(leaf.shape))])
    numbers = np.ravel(leaf)
    if numbers.dtype.kind == "c":
        numbers = np.column_stack([numbers.real, numbers.imag]).ravel()
    if numbers.dtype == np.float32:  # 0.1 has one digit as a single, and 17 once it is a double
        leading, trailing = np.split(numbers, [MAX_MEASURED_NUMBERS])
        return np.concatenate([leading.astype(str).astype(float), trailing])
    return numbers


def shrink_failure(
    failure: Failure,
    input_spec: InputSpec,
    find_first_failure: Callable[[list[Sample]], Failure | None],
) -> Failure:
    """Return the simplest failure reached from `failure` within `input_spec`.

    `find_first_failure` receives simpler samples in order of complexity, with their expressions
    not yet evaluated. A sample that lacks the sizes or variables of its spec is not shrunk.
    """
    sizes = failure.sample.sizes
    if sizes is None or (failure.sample.variables is None and needs_variables(input_spec)):
        return failure
    is_large = count_case_elements(input_spec, sizes) > LARGE_CASE_ELEMENTS
    large_round_count = 0
    for _ in range(MAX_LARGE_CASE_ROUNDS if is_large else MAX_ROUNDS):
        sample = failure.sample
        current_rank = _rank_sample(sample, input_spec)
        affordable_count = MAX_ELEMENTS_PER_ROUND // (count_elements(sample.case) + 1)
        proposal_count = min(MAX_PROPOSALS, MIN_PROPOSALS + affordable_count)
        if _has_large_size(sample):
            if large_round_count == MAX_LARGE_SIZE_ROUNDS:
                break
            large_round_count += 1
            proposal_count = min(proposal_count, LARGE_SIZE_PROPOSALS * (len(sizes) + 1))
        proposals = {
            (rank, _serialize_sample(proposal, input_spec), str(proposal.sizes)): proposal
            for proposal in islice(propose_samples(sample, input_spec), proposal_count)
            if (rank := _rank_sample(proposal, input_spec)) < current_rank
        }
        simpler = find_first_failure([proposals[key] for key in sorted(proposals)])
        if simpler is None:
            break
        failure = simpler
    return failure


def _has_large_size(sample: Sample) -> bool:
    text_lengths = (value.codes.size for value in sample.case if isinstance(value, CharArray))
    has_long_text = max(text_lengths, default=0) > MAX_SHORT_TEXT_LENGTH
    return has_long_text or max((sample.sizes or {}).values(), default=0) > MAX_RANDOM_LENGTH


def _rank_sample(sample: Sample, input_spec: InputSpec) -> tuple[int, int, int, float]:
    """Return a key that is lower for fewer arguments, and then for simpler generated values."""
    values = list_variable_values(sample, input_spec)
    used_values = tuple(values[index] for index in list_used_indices(sample, input_spec))
    return len(sample.case), *measure_complexity(used_values)


def _serialize_sample(sample: Sample, input_spec: InputSpec) -> tuple[bytes, ...]:
    return tuple(map(_serialize_value, list_variable_values(sample, input_spec)))


def _serialize_value(value: Argument) -> bytes:
    if isinstance(value, SparseMatrix):
        return value.data.tobytes() + value.rows.tobytes() + value.columns.tobytes()
    return np.asarray(value.codes if isinstance(value, CharArray) else value).tobytes()
