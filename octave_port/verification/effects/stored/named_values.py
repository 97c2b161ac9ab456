"""Compare values by name, as the variables of a workspace or of a MAT file."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.values.comparands import (
    ABSENT_LEAF,
    IGNORED_LEAF,
    Comparand,
    ExactLeaf,
    IncompatibleLeaf,
)
from octave_port.values.conversion import Language, get_type_name
from octave_port.values.formatting import describe_value, escape_text, format_shape, format_value
from octave_port.values.model import (
    Array,
    CellArray,
    CharArray,
    Opaque,
    SparseMatrix,
    Struct,
    Value,
)
from octave_port.values.traversal import IndexStep, ValuePath
from octave_port.verification.comparison import align_shape, has_same_bits, orient_vector
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.stored.results import Result, judge_array, merge_results
from octave_port.verification.leaves.alignment import FlatOutcome, LeafAligner
from octave_port.verification.leaves.flattening import Node, build_node, list_nodes
from octave_port.verification.leaves.sparse import locate_compressed_entry
from octave_port.verification.relaxations.relaxations import Relaxations

# A value is shown in a message up to this length, and otherwise only its type.
MAX_SHOWN_LENGTH = 80
# A further output with this name makes every outcome a flat one, and is never `ignored`.
SENTINEL_NAME = ""


class LeafPair(NamedTuple):
    node: Node
    expected: Comparand
    # After the relaxations, and before them.
    actual: Comparand
    original: Comparand
    # The port's matrix, if the leaf has only its stored entries.
    sparse_matrix: SparseMatrix | None


def list_value_leaves(prefix: str, values: Mapping[str, Value]) -> Iterator[tuple[str, Array]]:
    """Yield the arrays in `values`, the codes of each text, and the shape of each container."""
    for node in list_nodes([build_node(value, ValuePath(name)) for name, value in values.items()]):
        if isinstance(node.leaf, np.ndarray):
            yield f"{prefix}{node.path}", node.leaf
        elif isinstance(node.value, CharArray):
            yield f"{prefix}{node.path}", node.value.codes.astype(np.int64)
        elif isinstance(node.value, np.ndarray):  # the low bits of integers above 2^53
            yield f"{prefix}{node.path}", node.value.astype(np.int64) % 2**32
        elif shape := getattr(node.value, "shape", None):
            yield f"{prefix}{node.path}", np.array(shape, np.int64)


def pair_leaves(
    values: Mapping[str, tuple[Value, Value]], language: Language, relaxations: Relaxations | None
) -> dict[str, list[LeafPair]]:
    """Return the corresponding leaves of each pair of `values`. The second is in `language`."""
    aligner = LeafAligner([*values, SENTINEL_NAME], relaxations)
    sentinel = CharArray.from_text("")
    expected_outputs = (*(expected for expected, _ in values.values()), sentinel)
    actual_outputs = (*(_flatten_vector(*pair) for pair in values.values()), sentinel)
    expected = aligner.flatten_outcome(Outcome("returned", expected_outputs))
    returned = Outcome("returned", actual_outputs, language=language)
    actual = aligner.align_outcome(expected, returned, (), is_port=True)
    assert isinstance(actual, FlatOutcome)
    pairs = defaultdict(list)
    leaves = zip(
        actual.nodes, expected.comparands, actual.comparands, actual.original_leaves, strict=True
    )
    for node, expected_leaf, leaf, original in leaves:
        if isinstance(expected_leaf, np.ndarray):
            leaf, original = (orient_vector(expected_leaf, x) for x in (leaf, original))
        matrix = actual.sparse_matrices.get(node.path)
        pairs[node.path.root].append(LeafPair(node, expected_leaf, leaf, original, matrix))
    return {name: pairs[name] for name in values}


def _flatten_vector(expected: Value, actual: Value) -> Value:
    """Return a row as a column or the reverse, so that the relaxations see the expected shape."""
    if isinstance(expected, np.ndarray) and isinstance(actual, np.ndarray):
        return np.asarray(orient_vector(expected, actual))
    return actual


def judge_leaves(prefix: str, pairs: list[LeafPair], language: Language, judge: Judge) -> Result:
    """Return the result of one value, whose leaves are `pairs`."""
    results = [
        _judge_leaf(f"{prefix}{pair.node.path}", pair, language, judge)
        for pair in pairs
        if pair.actual is not ABSENT_LEAF
        and pair.expected is not IGNORED_LEAF
        and not (pair.node.children and pair.actual is pair.expected)
    ]
    return (
        merge_results(results) if results else Result(Status.NOT_COMPARED, "--compare ignores it")
    )


def _judge_leaf(key: str, pair: LeafPair, language: Language, judge: Judge) -> Result:
    node, expected, actual = pair[:3]
    path = node.path
    if has_same_bits(expected, actual):
        is_identical = actual is pair.original or has_same_bits(expected, pair.original)
        return Result(Status.IDENTICAL if is_identical else Status.AGREES)
    if _is_lost_result(expected, actual):
        text = show_value(node.value, "octave", with_type=False)
        return Result(Status.DIFFERS, f"{path} is {text} in Octave and None in the port")
    for side, leaf in (("Octave", expected), ("the port", actual)):
        if type(leaf) is Opaque:
            subject = path if path.steps else "it"
            message = f"{subject} is of type {escape_text(leaf.class_name)} in {side}"
            return Result(Status.NOT_COMPARED, message)
    if isinstance(actual, IncompatibleLeaf) and actual.extra_field is not None:
        return Result(
            Status.NOTE, f"only the port's {path} has the field {escape_text(actual.extra_field)}"
        )
    if isinstance(expected, np.ndarray) and isinstance(actual, np.ndarray):
        if (aligned := align_shape(expected, actual)) is not None:
            return judge_array(
                judge, key, expected, aligned, lambda index: _name_entry(pair, index)
            )
        reason, texts = (
            judge.describe_instability(key),
            [format_shape(a.shape) for a in (expected, actual)],
        )
    else:
        is_numeric = isinstance(expected, np.ndarray)
        reason = judge.describe_instability(key) if is_numeric else judge.describe_variation(key)
        actual_value = (
            actual.value if isinstance(actual, ExactLeaf) else getattr(actual, "actual", None)
        )
        is_type = isinstance(actual, IncompatibleLeaf)
        texts = [
            show_value(node.value, "octave", is_type),
            show_value(actual_value, language, is_type),
        ]
    if reason:
        return Result(Status.NOT_COMPARED, reason)
    return Result(Status.DIFFERS, f"{path} is {texts[0]} in Octave and {texts[1]} in the port")


def _is_lost_result(expected: Comparand, actual: Comparand) -> bool:
    """Return whether the port has None for numbers, unless they are Octave's sentinel for it."""
    return (
        type(actual) is Opaque
        and actual.class_name == "NoneType"
        and isinstance(expected, np.ndarray)
        and bool((np.isfinite(expected) & ~np.isin(expected, (0, -1))).any())
    )


def _name_entry(pair: LeafPair, index: tuple[int, ...]) -> str:
    node = pair.node
    if isinstance(node.value, SparseMatrix) and pair.sparse_matrix:
        index = locate_compressed_entry(node.value, pair.sparse_matrix, index[0])
    elif (shape := np.shape(node.leaf)) and max(shape) == np.size(node.leaf):  # type: ignore[arg-type]
        index = (max(index),) if max(shape) > 1 else ()
    return str(node.path.add_step(IndexStep(index)) if index else node.path)


def show_value(value: Value | None, language: Language, with_type: bool) -> str:
    """Return a short `value` itself, and `with_type` or if it is long, its size and type."""
    if value is None:
        return "absent"
    type_name = describe_value(value)
    if language == "python" and isinstance(value, CharArray | CellArray | Struct):
        type_name = escape_text(get_type_name(value, language))
        type_name += f" of {len(value.items)}" if isinstance(value, CellArray) else ""
    text = format_value(value)
    if len(text) > MAX_SHOWN_LENGTH or text.startswith("("):
        return f"a {type_name}" if with_type else f"{text[:MAX_SHOWN_LENGTH]}..."
    return f"{text} ({type_name})" if with_type else text
