"""Compare the variables that both sides have under one name when they end."""

import re
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from octave_port.execution.effects.model import Effects
from octave_port.spec.compare_model import CompareSpec, raise_compare_error
from octave_port.values.conversion import to_numeric
from octave_port.values.formatting import escape_text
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
from octave_port.values.traversal import ValuePath
from octave_port.verification.effects.findings import EffectKind, Finding, Status
from octave_port.verification.effects.judge import Judge, Leaves
from octave_port.verification.effects.stored.causes import (
    build_relaxations,
    find_array_cause,
    suggest_clauses,
)
from octave_port.verification.effects.stored.named_values import (
    LeafPair,
    judge_leaves,
    list_value_leaves,
    pair_leaves,
    show_value,
)
from octave_port.verification.effects.stored.results import Result

# The names that a message lists.
MAX_LISTED_NAMES = 12

_KEY_PREFIX = "variable:"
# A conversion of printf or `str.format`, an escape sequence, or TeX.
_TEMPLATE = re.compile(r"%[-+0#]*\d*(?:\.\d+)?[difegs]|\{\w*(?::[^{}]*)?\}|\\[A-Za-z]")


def list_leaves(effects: Effects) -> Leaves:
    values = {name: v.value for name, v in effects.variables.items() if not v.exclusion}
    return dict(list_value_leaves(_KEY_PREFIX, values))


def compare_variables(
    expected: Effects, actual: Effects, judge: Judge, compare_spec: CompareSpec | None
) -> list[Finding]:
    """Return a finding for each shared variable, and one for those of the reference only.

    Raise an `InputError` if a clause of `compare_spec` names no variable of the reference.
    """
    relaxations = None
    if compare_spec:
        _validate_names(compare_spec, list(expected.variables))
        relaxations = build_relaxations(compare_spec, expected.variables)
    language = actual.outcome.language
    results: dict[str, Result] = {}
    values: dict[str, tuple[Value, Value]] = {}
    absent_names = []
    for name, variable in expected.variables.items():
        other = actual.variables.get(name)
        if other is None:
            absent_names += [] if variable.exclusion else [name]
        elif exclusion := variable.exclusion or other.exclusion:
            results[name] = Result(Status.NOT_COMPARED, f"it is {exclusion}")
        elif relaxations and relaxations.is_ignored(ValuePath(name)):
            results[name] = Result(Status.NOT_COMPARED, "--compare ignores it")
        elif reason := _describe_other_use(variable.value, other.value, actual):
            results[name] = Result(Status.NOT_COMPARED, reason)
        else:
            values[name] = variable.value, other.value
    leaves = pair_leaves(values, language, relaxations)
    for name, pairs in leaves.items():
        results[name] = judge_leaves(_KEY_PREFIX, pairs, language, judge)
    findings = {
        name: Finding(
            EffectKind.VARIABLE,
            results[name].status,
            f"the variable {escape_text(name)}",
            1,
            variable.location,
            actual.variables[name].location,
            results[name].message,
            results[name].relative_error,
        )
        for name, variable in expected.variables.items()
        if name in results
    }
    differing = {
        name: pairs for name, pairs in leaves.items() if results[name].status is Status.DIFFERS
    }
    for name, cause in _find_causes(differing, expected, compare_spec).items():
        findings[name] = replace(findings[name], cause=cause)
    return [*findings.values(), *_report_absent_variables(absent_names)]


def _list_names(names: list[str]) -> str:
    omitted_count = len(names) - MAX_LISTED_NAMES
    return ", ".join(names[:MAX_LISTED_NAMES]) + f" and {omitted_count} more" * (omitted_count > 0)


def _validate_names(compare_spec: CompareSpec, names: list[str]) -> None:
    for target in (target for clause in compare_spec.clauses for target in clause.targets):
        if target.path.root not in names:
            problem = (
                f"{target.path.root} is not a variable of the reference. "
                f"Its variables are {_list_names(names) or 'none'}"
            )
            raise_compare_error(compare_spec.text, target.column, problem)


def _report_absent_variables(names: list[str]) -> list[Finding]:
    if not names:
        return []
    name = f"the variable{'s' * (len(names) > 1)} {_list_names(names)}"
    message = f"only the reference has {'them' if len(names) > 1 else 'it'}"
    return [Finding(EffectKind.VARIABLE, Status.NOT_COMPARED, name, len(names), message=message)]


def _describe_other_use(expected: Value, actual: Value, port_effects: Effects) -> str | None:
    """Return why the two values of one name are not the same kind of thing, or None."""
    if isinstance(expected, FunctionHandle | SampledFunction):
        return "it is a function handle"
    if isinstance(expected, Opaque) or isinstance(actual, Opaque):
        return None
    if isinstance(expected, CharArray) and isinstance(actual, CharArray):
        is_template = any(_TEMPLATE.search(value.text) for value in (expected, actual))
        return "it is a format string" if is_template and expected.text != actual.text else None
    if _is_same_kind(expected, actual):
        return None
    texts = (
        show_value(expected, "octave", True),
        show_value(actual, port_effects.outcome.language, True),
    )
    return f"the name has another use: it is {texts[0]} in Octave and {texts[1]} in the port"


def _is_same_kind(expected: Value, actual: Value) -> bool:
    match expected, actual:
        case np.ndarray() | SparseMatrix(), CellArray():
            # A ragged list is a wrong matrix, but a tuple or a list of objects is something else.
            is_list = not actual.python_type.endswith("tuple")
            has_numbers = is_list and all(isinstance(item, np.ndarray) for item in actual.items)
            return has_numbers or to_numeric(actual) is not None
        case np.ndarray() | SparseMatrix(), _:
            return isinstance(actual, np.ndarray | SparseMatrix)
        case CharArray(), CellArray():
            return all(isinstance(item, CharArray) for item in actual.items)
        case Struct(), Struct():
            is_result = actual.python_type.endswith("Result")
            shared_names = expected.fields.keys() & actual.fields.keys()
            return not is_result and bool(shared_names or not (expected.fields and actual.fields))
        case Struct(), CellArray():
            return all(isinstance(item, Struct) for item in actual.items)
        case CellArray(), _:
            return isinstance(actual, CellArray | np.ndarray)
    return False


def _find_causes(
    differing: Mapping[str, list[LeafPair]], expected: Effects, compare_spec: CompareSpec | None
) -> dict[str, str]:
    """Return the causes of the `differing` variables that are one array each."""
    arrays = {
        name: (pair.expected, pair.actual)
        for name, (pair, *others) in differing.items()
        if not (others or pair.sparse_matrix)
        and isinstance(pair.expected, np.ndarray)
        and isinstance(pair.actual, np.ndarray)
    }
    values = (variable.value for variable in expected.variables.values())
    lengths = {
        n for v in values if isinstance(v, np.ndarray) and v.size for n in (*v.shape, v.size)
    }
    causes = {
        name: cause for name, pair in arrays.items() if (cause := find_array_cause(*pair, lengths))
    }
    unexplained = {name: pair for name, pair in arrays.items() if name not in causes}
    return causes | suggest_clauses(unexplained, compare_spec)
