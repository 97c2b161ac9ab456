"""The reference's printed numbers as leaves, and what a `Judge` knows of each number."""

from collections import Counter, defaultdict
from dataclasses import dataclass

import numpy as np

from octave_port.execution.effects.locations import Location
from octave_port.values.model import Array
from octave_port.verification.effects.judge import Judge, Leaves
from octave_port.verification.effects.printed.tokens import Tokens

# A statement that prints up to this many numbers has a leaf for each column, since they are
# different quantities. One that prints more, or displays them, prints an array.
MAX_COLUMN_COUNT = 16
# Ends the key of the leaf that counts the executions of a line.
COUNT_KEY_SUFFIX = ":count"


def build_count_key(location: Location | None) -> str:
    """Return the key of the leaf that counts how often a line printed."""
    return _build_prefix(location) + COUNT_KEY_SUFFIX


def _build_prefix(location: Location | None) -> str:
    return f"printed:{location.file}:{location.line}" if location else "printed"


def index_leaves(tokens: Tokens) -> dict[str, Array]:
    """Return the indices in `tokens` of each leaf's entries, with a row for each execution."""
    first_indices: dict[tuple[Location | None, int, bool], list[int]] = defaultdict(list)
    for chunk, start, end in zip(
        tokens.chunks, tokens.chunk_starts, tokens.chunk_starts[1:], strict=False
    ):
        if end > start:
            first_indices[chunk.location, end - start, chunk.is_display].append(start)
    rows: dict[tuple[str, int, bool], list[int]] = defaultdict(list)
    for (location, width, is_display), starts in first_indices.items():
        rows[_build_prefix(location), width, is_display or width > MAX_COLUMN_COUNT] += starts
    indices = {}
    for (prefix, width, is_array), starts in rows.items():
        table = np.sort(starts)[:, None] + np.arange(width)
        if is_array:
            indices[f"{prefix}:{width} entries"] = table
        else:
            indices |= {
                f"{prefix}:column {i + 1} of {width}": column for i, column in enumerate(table.T)
            }
    return indices


def count_executions(tokens: Tokens) -> dict[str, Array]:
    """Return the leaf that counts the executions of each line."""
    counts: Counter[str] = Counter()
    for location, count in Counter(chunk.location for chunk in tokens.chunks).items():
        counts[build_count_key(location)] += count
    return {key: np.array([float(count)]) for key, count in counts.items()}


def build_leaves(tokens: Tokens) -> Leaves:
    values = np.array(tokens.values)
    leaves = {key: values[indices] for key, indices in index_leaves(tokens).items()}
    return leaves | count_executions(tokens)


@dataclass
class Expectations:
    """For each of the reference's numbers, how a faithful port may differ."""

    leaf_indices: dict[str, Array]
    # The largest error that rounding or a clock explains.
    max_errors: Array
    # Whether the port may lack it.
    is_omittable: Array
    # Whether the loop or array that it belongs to may have another length.
    has_unstable_length: Array
    # Whether rounding decides its sign, as in an eigenvector.
    has_unstable_sign: Array


def derive_expectations(tokens: Tokens, judge: Judge) -> Expectations:
    values, size = np.array(tokens.values), len(tokens)
    result = Expectations(
        index_leaves(tokens), np.zeros(size), *(np.zeros(size, bool) for _ in range(3))
    )
    for key, indices in result.leaf_indices.items():
        max_errors, is_unstable = judge.compute_max_errors(key, values[indices], is_per_entry=True)
        result.max_errors[indices], result.is_omittable[indices] = max_errors, is_unstable
        result.has_unstable_sign[indices] = judge.get_sign_flips(key, indices.shape)
        if not judge.describe_instability(key):
            continue
        result.has_unstable_length[indices] = True
        count_key = build_count_key(tokens.get_chunk(indices.flat[0]).location)
        if judge.describe_instability(count_key):  # a branch that may not run
            result.is_omittable[indices] = True
        elif judge.describe_variation(count_key):  # a loop that may end sooner
            result.is_omittable[indices[len(indices) // 2 :]] = True
        else:  # an array of another length, whose entries were therefore not measured
            result.is_omittable[indices] = True
            result.max_errors[indices] = np.inf
    return result
