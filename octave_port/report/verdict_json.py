"""Verdicts as JSON. The keys are a released format, independent of the attribute names."""

import json
import math
from dataclasses import asdict
from typing import Any

import numpy as np

from octave_port.execution.calls import Outcome
from octave_port.report.counterexample import format_outcome
from octave_port.report.divergence import serialize_divergence
from octave_port.report.effects import serialize_effects, serialize_first_difference
from octave_port.values.comparands import to_comparand
from octave_port.values.conversion import Language, to_python
from octave_port.values.formatting import format_number
from octave_port.values.model import (
    CellArray,
    CharArray,
    FunctionHandle,
    Opaque,
    SampledFunction,
    SparseMatrix,
    Struct,
    Value,
)
from octave_port.verification.coverage.model import Coverage
from octave_port.verification.leaves.flattening import split_struct
from octave_port.verification.leaves.locations import locate_difference
from octave_port.verification.leaves.sparse import is_compressed, make_dense
from octave_port.verification.verdict import Summary, Verdict

JSON_FORMAT = 1


def format_summary_json(summary: Summary) -> str:
    """Return the document that `verify --json` prints."""
    document = {
        "format": JSON_FORMAT,
        "octave": {
            "version": summary.octave_version,
            "live": summary.is_live and bool(summary.octave_version),
        },
        "checked": summary.scope,
        "functions": list(map(serialize_verdict, summary.verdicts)),
        "without_port": list(map(str, summary.without_port)),
        "notes": list(summary.notes),
    }
    return json.dumps(document, indent=2, allow_nan=False)


def serialize_verdict(verdict: Verdict) -> dict[str, Any]:
    """Return `verdict` as a JSON object."""
    return {
        "name": verdict.name,
        "verdict": verdict.verdict,
        "cases": verdict.cases,
        "compared": verdict.compared,
        "identical": verdict.identical,
        "inconclusive": verdict.inconclusive,
        "differing": verdict.differing,
        "conclusive": verdict.conclusive,
        "errors": verdict.errors,
        "seed": verdict.seed,
        "cause": verdict.cause,
        "divergence": _serialize_divergence(verdict),
        "reason": verdict.reason,
        "notes": verdict.notes,
        "command": verdict.command,
        "worst_error": verdict.worst_error if math.isfinite(verdict.worst_error) else None,
        "relaxations": verdict.relaxations,
        "inferred_inputs": verdict.inferred_inputs,
        "counterexample": _serialize_counterexample(verdict),
        "coverage": _serialize_coverage(verdict.coverage) if verdict.coverage else None,
        "effects": serialize_effects(verdict.effects) if verdict.effects else None,
    }


def _serialize_divergence(verdict: Verdict) -> dict[str, Any] | None:
    if verdict.effects and verdict.effects.differences:
        return serialize_first_difference(verdict.effects.differences[0])
    return serialize_divergence(verdict.divergence, _serialize_value)


def _serialize_coverage(coverage: Coverage) -> dict[str, Any]:
    """Return `coverage`. The keys about branches are null if those were not measured."""
    branches = coverage.branches
    return {
        "largest_size": coverage.largest_size,
        "largest_sizes": coverage.largest_sizes,
        "exhaustive": coverage.is_exhaustive,
        "branch_share": coverage.branch_share,
        "branches": branches and branches.branch_count,
        "branches_reached": branches and branches.reached_branch_count,
        "condition_sides": branches and branches.side_count,
        "condition_sides_reached": branches and branches.reached_side_count,
        "unreached_lines": branches and coverage.unreached_lines,
        "unreached": branches and [gap.model_dump() for gap in branches.unreached],
        "unmeasured_files": branches and branches.unmeasured_files,
        "sampled": branches and branches.is_sampled,
        "targeted_cases": coverage.targeted_cases,
        "targeted_identical": coverage.targeted_identical,
        "targeted_inconclusive": coverage.targeted_inconclusive,
        "limit": coverage.limit,
        "untried_numbers": coverage.untried_numbers,
    }


def _serialize_counterexample(verdict: Verdict) -> dict[str, Any] | None:
    if not (sample := verdict.failing_sample):
        return None
    if result := verdict.counterexample:
        path = str(locate_difference(result) or "") or None
        expected, actual = result.expected, result.actual
    else:
        assert verdict.effects
        run = verdict.effects.shown_run
        assert run
        path, expected, actual = run.differences[0].name, run.expected.outcome, run.actual.outcome
    arguments = map(_serialize_value, sample.case)
    return {
        "inputs": dict(zip(verdict.metadata.parameters, arguments, strict=False)),
        "path": path,
        **({"origin": asdict(sample.origin)} if sample.origin else {}),
        "reference": _serialize_outcome(expected),
        "port": _serialize_outcome(actual),
    }


def _serialize_outcome(outcome: Outcome) -> dict[str, Any]:
    return {
        "status": outcome.status,
        "outputs": [_serialize_output(output, outcome.language) for output in outcome.outputs],
        "message": None if outcome.status == "returned" else format_outcome(outcome),
        "changed_inputs": list(outcome.mutated_indices),
    }


def _serialize_output(output: Value, language: Language) -> Any:
    """Return an output. A numeric one has the numbers by which it is compared: 1.0 for true."""
    comparand = to_comparand(output, language) if isinstance(output, np.ndarray) else None
    return _serialize_value(comparand if isinstance(comparand, np.ndarray) else output)


def _serialize_items(items: list[Any], shape: tuple[int, ...]) -> Any:
    """Return the column-major `items` as a flat list for a vector, and else as nested lists."""
    if not items or len(items) in shape:
        return items
    return np.fromiter(items, object, len(items)).reshape(shape, order="F").tolist()


def _serialize_value(value: Any) -> Any:
    """Return `value` as strings, lists and objects. NaN, Inf and complex numbers are strings."""
    match value:
        case Opaque():
            return value.class_name
        case CharArray():
            return to_python(value)
        case CellArray():
            return _serialize_items(list(map(_serialize_value, value.items)), value.shape)
        case Struct() if value.is_scalar:
            return {name: _serialize_value(items[0]) for name, items in value.fields.items()}
        case Struct():
            return _serialize_items(list(map(_serialize_value, split_struct(value))), value.shape)
        case SparseMatrix() if is_compressed(value):
            parts = {"rows": value.rows + 1, "columns": value.columns + 1, "values": value.data}
            return {"size": list(value.shape)} | {k: _serialize_value(v) for k, v in parts.items()}
        case SparseMatrix():
            value = make_dense(value)
        case FunctionHandle():
            variables = {k: _serialize_value(v) for k, v in value.captured_variables.items()}
            return {"function": value.text, "captured": variables}
        case SampledFunction():
            calls = [
                {
                    "arguments": _serialize_value(list(call.arguments)),
                    "result": _serialize_value(call.result),
                }
                for call in value.calls.values()
                if call.result is not None
            ]
            return {"function": value.text, "calls": calls}
    if isinstance(value, np.ndarray):
        value = value.tolist()
    if isinstance(value, list):
        return list(map(_serialize_value, value))
    if isinstance(value, complex) or (isinstance(value, float) and not math.isfinite(value)):
        return format_number(value)
    return value
