"""Select the results that count as independent evidence."""

from collections.abc import Hashable, Sequence
from typing import TypeVar

import numpy as np

from octave_port.values.codec import encode_values
from octave_port.verification.case_results import CaseResult

# The failures, and the passes, that are sampled: enough to estimate a fraction.
MAX_SAMPLED_RESULTS = 60
# The results that are searched for that many distinct cases.
MAX_SEARCHED_RESULTS = 5 * MAX_SAMPLED_RESULTS

Item = TypeVar("Item")


def sample_evenly(items: Sequence[Item], max_count: int) -> list[Item]:
    """Return at most `max_count` of `items`, at equal distances."""
    count = min(len(items), max_count)
    return [items[index * len(items) // count] for index in range(count)]


def select_distinct(results: Sequence[CaseResult]) -> list[CaseResult]:
    """Return a sample of `results` in which no two have the same arguments."""
    distinct: dict[Hashable, CaseResult] = {}
    for result in sample_evenly(results, MAX_SEARCHED_RESULTS):
        key = tuple(
            (value.shape, value.tobytes())
            if isinstance(value, np.ndarray)
            else encode_values([value])
            for value in result.case
        )
        distinct.setdefault(key, result)
    return sample_evenly(list(distinct.values()), MAX_SAMPLED_RESULTS)
