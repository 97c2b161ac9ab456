"""The expected and actual outputs of a counterexample, as rows of text."""

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.values.comparands import IGNORED_LEAF, Comparand, ExactLeaf, IncompatibleLeaf
from octave_port.values.conversion import get_type_name
from octave_port.values.formatting import (
    MAX_LITERAL_ELEMENTS,
    SHORT_DIGITS,
    choose_digit_count,
    describe_value,
    escape_text,
    format_number,
    format_shape,
    format_value,
    quote_text,
)
from octave_port.values.model import (
    Array,
    CellArray,
    CharArray,
    Opaque,
    SampledFunction,
    SparseMatrix,
    Value,
)
from octave_port.values.traversal import IndexStep, ValuePath
from octave_port.verification.case_results import CaseResult
from octave_port.verification.comparison import align_shape, measure_error, orient_vector
from octave_port.verification.leaves.alignment import FlatOutcome
from octave_port.verification.leaves.locations import get_sparse_pair, locate_entry
from octave_port.verification.mismatches import Mismatch, MismatchKind, locate_largest_error
from octave_port.verification.verdict import Verdict

# A difference is hard to see among more entries, so only the entry that differs is shown.
_MAX_SHOWN_ENTRIES = MAX_LITERAL_ELEMENTS // 4
# The rows for the leaves of containers. The others are counted.
MAX_SHOWN_LEAVES = 8
# Longer text is shown only from a little before its first difference.
_MAX_SHOWN_BYTES = 80
_CONTEXT_BYTES = 20

# A path, and the expected and actual values there.
Row = tuple[str, str, str]


def format_output_rows(verdict: Verdict) -> list[Row]:
    """Return a row for each output or differing leaf, and for each modified input."""
    result = verdict.counterexample
    assert result
    expected, actual = result.expected, result.actual
    is_unpaired = any(
        m.kind in (MismatchKind.OUTPUT_COUNT, MismatchKind.ERROR) for m in result.mismatches
    )
    if expected.outputs and not is_unpaired and len(expected.comparands) == len(actual.comparands):
        rows = _format_leaf_rows(result, verdict.metadata.outputs)
    else:
        names = verdict.metadata.outputs[: len(expected.outputs) or None]
        expected_text, actual_text = (escape_text(format_outcome(o)) for o in (expected, actual))
        rows = [(", ".join(names), expected_text, actual_text)]
    modified_names = [verdict.metadata.parameters[index] for index in actual.mutated_indices]
    return rows + [(f"input {name}", "as it was", "changed") for name in modified_names]


def _format_leaf_rows(result: CaseResult, output_names: tuple[str, ...]) -> list[Row]:
    """Return a row for each output that is a single leaf, and for the other leaves that differ."""
    expected, actual = result.expected, result.actual
    if isinstance(actual, FlatOutcome):
        outputs = [
            (index, node.path.root)
            for index, node in enumerate(actual.nodes)
            if not (node.path.steps or node.children or expected.comparands[index] is IGNORED_LEAF)
        ]
    else:
        outputs = list(enumerate(output_names[: len(expected.outputs)]))
    rows = {index: (name, *_format_leaves(result, index)) for index, name in outputs}
    nested = []
    for mismatch in result.mismatches:
        is_deciding = mismatch.leaf_index == result.leaf_index
        if mismatch.leaf_index not in rows:
            if any(mismatch is failure for failure in result.failures):
                nested.append(mismatch)
        elif mismatch.exceeds_base_tolerance or (is_deciding and result.small_entry):
            rows[mismatch.leaf_index] = _format_difference(result, mismatch)
    nested = [mismatch for mismatch in nested if mismatch.kind is not MismatchKind.CLASS]
    nested.sort(key=lambda mismatch: mismatch.leaf_index != result.leaf_index)
    rows |= {m.leaf_index: _format_difference(result, m) for m in nested[:MAX_SHOWN_LEAVES]}
    omitted_count = len(nested) - MAX_SHOWN_LEAVES
    last_rows = [(f"({omitted_count} more differ)", "", "")] if omitted_count > 0 else []
    return [(escape_text(row[0]), *row[1:]) for _, row in sorted(rows.items())] + last_rows


def format_outcome(outcome: Outcome) -> str:
    """Return the outputs of `outcome` on one line, or the reason that it has none."""
    if outcome.status == "returned":
        return ", ".join(_format_leaf(output) for output in outcome.outputs)
    if outcome.status == "error":
        is_python_class = outcome.error_kind.isidentifier()
        return f"{outcome.error_kind if is_python_class else 'error'}: {outcome.message}"
    if outcome.status == "timeout":
        return f"{outcome.message}; if it is only slow, raise --timeout"
    return outcome.message


def _format_leaves(result: CaseResult, index: int) -> tuple[str, str]:
    """Return the expected and the actual leaf at `index`."""
    if sparse_pair := get_sparse_pair(result, index):
        return _format_leaf(sparse_pair[0]), _format_leaf(sparse_pair[1])
    actual = result.actual
    leaves = actual.original_leaves if isinstance(actual, FlatOutcome) else actual.comparands
    return _format_leaf(result.expected.comparands[index]), _format_leaf(leaves[index])


def _format_difference(result: CaseResult, mismatch: Mismatch) -> Row:
    """Return the row of `mismatch`, marked if a relaxation has changed the port's value."""
    path, expected_text, actual_text = _format_mismatch(result, mismatch)
    if isinstance(result.actual, FlatOutcome) and isinstance(mismatch.actual, np.ndarray):
        original = result.actual.original_leaves[mismatch.leaf_index]
        if measure_error(mismatch.actual, original) > 0:
            actual_text += " (after --compare)"
    return path, expected_text, actual_text


def _format_leaf(leaf: Value, digits: int = SHORT_DIGITS) -> str:
    """Return `leaf` with numbers shown by value, since that is how they are compared."""
    if isinstance(leaf, ExactLeaf) and leaf.value is not None:
        return format_value(leaf.value)
    if isinstance(leaf, np.ndarray):
        leaf = leaf.astype(complex if leaf.dtype.kind == "c" else float)
    return format_value(leaf, digits)


def _format_mismatch(result: CaseResult, mismatch: Mismatch) -> Row:
    """Return the row of a leaf, with its types, its shapes or enough digits to show the difference.

    Of a large array, only the entry that decides is shown.
    """
    path, expected, actual = mismatch.path, mismatch.expected, mismatch.actual
    assert expected is not None and actual is not None
    if isinstance(actual, IncompatibleLeaf):
        is_python = result.actual.language == "python"
        actual_text = escape_text(actual.message) or _describe_type(actual.actual, is_python)
        return str(path), _describe_type(actual.expected, False), actual_text
    if isinstance(expected, Opaque) or isinstance(actual, Opaque):
        return _format_exact_leaves(path, expected, actual)
    aligned = align_shape(expected, actual)
    if aligned is None:
        expected_text, actual_text = (
            f"{_format_leaf(value)} ({format_shape(value.shape)})" for value in (expected, actual)
        )
        return str(path), expected_text, actual_text
    index, location = locate_entry(result, mismatch)
    expected_entry, actual_entry = expected[index].item(), aligned[index].item()
    digits = choose_digit_count(expected_entry, actual_entry)
    is_large = expected.size > _MAX_SHOWN_ENTRIES or expected.ndim > 2
    if is_large or path.steps or get_sparse_pair(result, mismatch.leaf_index):
        entries = (format_number(entry, digits) for entry in (expected_entry, actual_entry))
        return str(location), next(entries), next(entries)
    return str(path), _format_leaf(expected, digits), _format_leaf(aligned, digits)


def format_differing_values(
    expected: Array | CharArray, actual: Array | CharArray, *, is_transposed: bool
) -> Row:
    """Return a subscript and two values: small ones whole, or the entries that differ most."""
    if isinstance(expected, CharArray) or isinstance(actual, CharArray):
        leaves = (ExactLeaf("char", value=value) for value in (expected, actual))
        return _format_exact_leaves(ValuePath(""), *leaves)
    expected, actual = (array.astype(np.result_type(array, float)) for array in (expected, actual))
    oriented = orient_vector(expected, actual.T if is_transposed else actual)
    aligned = align_shape(expected, np.asarray(oriented))
    if aligned is None or not expected.size:
        texts = (f"{_format_leaf(v)} ({format_shape(v.shape)})" for v in (expected, actual))
        return "", next(texts), next(texts)
    index = locate_largest_error(expected, aligned)
    entries = expected[index].item(), aligned[index].item()
    digits = choose_digit_count(*entries)
    if expected.size > _MAX_SHOWN_ENTRIES or expected.ndim > 2:
        subscript = str(ValuePath("", (IndexStep(index),)))
        return subscript, format_number(entries[0], digits), format_number(entries[1], digits)
    return "", _format_leaf(expected, digits), _format_leaf(aligned, digits)


def _describe_type(value: Value | None, is_python: bool) -> str:
    """Return `value` followed by its type in its own language."""
    if value is None:
        return "(no such field)"
    if not is_python or isinstance(value, Opaque):
        type_name = describe_value(value)
    elif isinstance(value, np.ndarray):
        type_name = f"{format_shape(value.shape)} {value.dtype}"
    elif isinstance(value, SparseMatrix):
        type_name = f"{format_shape(value.shape)} sparse {value.data.dtype}"
    elif isinstance(value, CellArray):
        type_name = f"{get_type_name(value, 'python')} of {len(value.items)}"
    else:
        type_name = (
            "callable" if isinstance(value, SampledFunction) else get_type_name(value, "python")
        )
    text = _format_leaf(value)
    is_brief = len(text) <= _MAX_SHOWN_BYTES and not text.startswith("(")
    return f"{text} ({escape_text(type_name)})" if is_brief else f"({escape_text(type_name)})"


def _format_exact_leaves(path: ValuePath, expected: Comparand, actual: Comparand) -> Row:
    """Return the row of two texts, or of two arrays of integers above 2^53."""
    first, second = (getattr(leaf, "value", None) for leaf in (expected, actual))
    if isinstance(first, CharArray) and isinstance(second, CharArray):
        texts = [text.codes.tobytes() for text in (first, second)]
        if first.is_text and second.is_text and max(map(len, texts)) > _MAX_SHOWN_BYTES:
            pairs = enumerate(zip(*texts, strict=False))
            offset = next((i for i, (a, b) in pairs if a != b), min(map(len, texts)))
            start = max(offset - _CONTEXT_BYTES, 0)
            end = start + _MAX_SHOWN_BYTES
            parts = [quote_text(text[start:end]) + "..." * (len(text) > end) for text in texts]
            return f"{path}({start + 1}:end)", parts[0], parts[1]
    if isinstance(first, np.ndarray) and isinstance(second, np.ndarray) and first.size > 1:
        index = tuple(np.argwhere(first.astype(object) != second.astype(object))[0].tolist())
        return str(path.add_step(IndexStep(index))), str(first[index]), str(second[index])
    return str(path), _format_leaf(expected), _format_leaf(actual)
