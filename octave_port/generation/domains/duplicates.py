"""Recognise a case that a check already has, since a repeated case is no further evidence."""

from collections.abc import Hashable, Iterable, Iterator

import numpy as np

from octave_port.spec.model import Sample
from octave_port.values.arguments import Argument
from octave_port.values.codec import encode_values


class DuplicateFilter:
    """Remembers a 64-bit hash of each sample, so its memory is independent of their sizes.

    With `compares_variables`, the samples' expressions are not yet evaluated.
    """

    def __init__(self, *, compares_variables: bool = False) -> None:
        self._compares_variables = compares_variables
        self._hashes: set[int] = set()

    def __len__(self) -> int:
        return len(self._hashes)

    def select_new(self, samples: Iterable[Sample]) -> Iterator[Sample]:
        """Yield those of `samples` that differ from every sample yielded before."""
        for sample in samples:
            if self._compares_variables:
                values = (sample.variables or {}).values()
                key: Hashable = len(sample.case), str(sample.sizes), *map(_build_key, values)
            else:
                key = tuple(map(_build_key, sample.case))
            if (sample_hash := hash(key)) not in self._hashes:
                self._hashes.add(sample_hash)
                yield sample


def _build_key(value: Argument) -> Hashable:
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype.char, value.tobytes()
    # Numbers are hashed as text, because hash(-1) == hash(-2).
    return repr(value) if isinstance(value, int | float | complex) else encode_values([value])
