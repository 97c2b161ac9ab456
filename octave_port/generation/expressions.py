"""Complete generated samples with the values of the Octave expressions in their inputs line."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from octave_port.generation.domains.duplicates import DuplicateFilter
from octave_port.generation.snippets.evaluator import ExpressionEvaluator
from octave_port.generation.snippets.parsing import Snippet
from octave_port.generation.snippets.program import Failure
from octave_port.spec.model import InputSpec, Sample
from octave_port.syntax.functions import OctaveFunction

# The first batch is small, because the size of the values is not yet known.
_MIN_BATCH_SIZE, _MAX_BATCH_SIZE = 8, 1000
# 32 MB of doubles.
_MAX_BATCH_ELEMENTS = 4_000_000
# A round that replaces dropped samples is at least this long, so that it has varied sizes.
_MIN_ROUND_SIZE = 200
# Enough to meet the count if the expressions succeed on a tenth of the samples.
_MAX_ROUNDS, _MIN_SUCCESS_FRACTION = 20, 0.1
# A later round with a smaller fraction of new samples shows that few distinct ones remain.
_MIN_NEW_FRACTION = 0.03
# An expression that has failed this often by the end of a round, and never succeeded, is wrong.
_MIN_CONCLUSIVE_FAILURE_COUNT = 30


def evaluate_expressions(
    function: OctaveFunction, spec: InputSpec, samples: Sequence[Sample], timeout: float
) -> list[Sample]:
    """Return `samples` with the values of their expressions, without those on which one fails."""
    if not spec.has_expressions:
        return list(samples)
    results = ExpressionEvaluator(function, spec, timeout).evaluate_samples(samples)
    return [result for result in results if isinstance(result, Sample)]


def generate_complete_samples(
    evaluator: ExpressionEvaluator,
    generate_round: Callable[[int, int], Iterator[Sample]],
    count: int,
) -> Iterator[Sample]:
    """Return up to `count` distinct complete samples, lazily. Raises InputError if most fail.

    `generate_round` maps the index of a round and a count to that many incomplete samples.
    """
    first_round, duplicates = generate_round(0, count), DuplicateFilter()
    round_size = max(count, _MIN_ROUND_SIZE)

    def generate_rounds() -> Iterator[Iterator[Sample]]:
        yield first_round
        for index in range(1, _MAX_ROUNDS):
            previous_count = len(duplicates)
            yield generate_round(index, round_size)
            if len(duplicates) - previous_count < _MIN_NEW_FRACTION * round_size:
                return

    samples = _evaluate_rounds(evaluator, generate_rounds(), _MIN_CONCLUSIVE_FAILURE_COUNT)
    return itertools.islice(duplicates.select_new(samples), count)


def evaluate_domain(evaluator: ExpressionEvaluator, domain: Sequence[Sample]) -> Iterator[Sample]:
    """Return a lazy iterator of those samples of `domain` on which every expression succeeds."""
    return _evaluate_rounds(evaluator, [iter(domain)], min_failure_count=1)


def _evaluate_rounds(
    evaluator: ExpressionEvaluator, rounds: Iterable[Iterator[Sample]], min_failure_count: int
) -> Iterator[Sample]:
    """Yield the complete samples of `rounds`. Raises InputError if most fail."""
    evaluator.validate_names()
    failure_counts: Counter[Snippet] = Counter()
    first_failures: dict[Snippet, Failure] = {}
    batch_size, complete_count = _MIN_BATCH_SIZE, 0
    for samples in rounds:
        while batch := list(itertools.islice(samples, batch_size)):
            results = evaluator.evaluate_samples(batch)
            for failure in (result for result in results if isinstance(result, Failure)):
                if failure.is_fatal:
                    raise failure.create_error()
                failure_counts[failure.snippet] += 1
                first_failures.setdefault(failure.snippet, failure)
            complete = [result for result in results if isinstance(result, Sample)]
            element_count = max(map(evaluator.count_varying_elements, [*batch, *complete]))
            batch_size = min(1 + _MAX_BATCH_ELEMENTS // (element_count + 1), _MAX_BATCH_SIZE)
            complete_count += len(complete)
            yield from complete
        for snippet, failure_count in failure_counts.items():
            is_conclusive = failure_count >= min_failure_count
            if is_conclusive and snippet not in evaluator.successful_snippets:
                raise first_failures[snippet].create_error()
    if complete_count >= _MIN_SUCCESS_FRACTION * (complete_count + failure_counts.total()):
        return
    failure = first_failures[failure_counts.most_common(1)[0][0]]
    raise replace(failure, problem=f"on most cases, {failure.problem}").create_error()
