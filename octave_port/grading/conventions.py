"""The forms in which Python code may expect its vector arguments."""

from collections.abc import Sequence
from itertools import product

from octave_port.grading.loader.conventions import FORMS, VectorConvention

# The number of mixtures is exponential, so they are tried only up to this many vectors.
_MAX_MIXED_VECTORS = 2


def list_conventions(
    is_vector: Sequence[bool], integer_indices: tuple[int, ...]
) -> list[VectorConvention]:
    """Return the conventions by likelihood: columns, 1-D, `np.matrix`, rows, mixtures, integers."""
    vector_count = sum(is_vector)
    uniform = [(form,) * vector_count for form in FORMS]
    mixed = list(product(FORMS, repeat=vector_count)) if vector_count <= _MAX_MIXED_VECTORS else []
    choices = [(uniform[0], False), (uniform[1], False), (uniform[0], True)]
    choices += product([*uniform, *mixed], [False, True])
    conventions = []
    for vector_forms, is_matrix in choices:
        if not (is_matrix and "flat" in vector_forms):
            remaining = iter(vector_forms)
            forms = tuple(next(remaining) if flag else "original" for flag in is_vector)
            conventions.append(VectorConvention(forms, is_matrix))
    conventions += [c._replace(integer_indices=integer_indices) for c in conventions]
    return list(dict.fromkeys(conventions))
