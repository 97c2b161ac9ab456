"""The comparison of final variables."""

import numpy as np
import pytest
import scipy.optimize
import scipy.sparse

from octave_port.errors import InputError
from octave_port.execution.calls import Outcome
from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.model import Effects, Variable
from octave_port.recording.effects.tolerances import (
    EffectTolerances,
    MeasurementLevel,
    VariationCause,
)
from octave_port.spec.compare import parse_compare_spec
from octave_port.values.model import CellArray, CharArray, FunctionHandle, Struct
from octave_port.values.python_objects import from_python
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.variables import compare_variables, list_leaves
from tests.verification.effects.printed.outputs import vary

DATA = np.array([0.3, 1.7, 2.2, 5.1, 4.05]) / 7
BASIS = np.linalg.qr(np.array([[2.0, 1], [1, 3]]))[0]


def matrix(values):
    return np.atleast_2d(np.array(values, float))


def text(string):
    return CharArray.from_text(string)


def cell(*items):
    return CellArray((1, len(items)), items)


def struct(**fields):
    return Struct((1, 1), {name: (value,) for name, value in fields.items()})


def build_effects(values, language):
    variables = {
        name: value
        if isinstance(value, Variable)
        else Variable(
            value if language == "octave" else from_python(value), Location(language, line, line)
        )
        for line, (name, value) in enumerate(values.items(), 1)
    }
    return Effects(Outcome("returned", language=language), variables=variables)


def compare(expected, actual, clauses=None, judge=None):
    effects = build_effects(expected, "octave"), build_effects(actual, "python")
    return compare_variables(*effects, judge or Judge(), clauses and parse_compare_spec(clauses))


def compare_one(expected, actual, clauses=None, judge=None):
    (finding,) = compare({"x": expected}, {"x": actual}, clauses, judge)
    return finding


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (matrix(3), 3),
        (matrix([1, 2]), [1, 2]),
        (matrix([1, 2]), np.array([[1], [2]])),
        (np.zeros((0, 0)), []),
        (np.array([[True, False]]), np.array([1, 0])),
        (text("abc"), "abc"),
        (cell(text("a"), matrix([1, 2])), ["a", np.array([[1], [2]])]),
        (struct(a=matrix(1), b=struct(c=text("d"))), {"a": 1, "b": {"c": "d"}}),
        (from_python(scipy.sparse.eye(200)), scipy.sparse.eye(200).tocsr()),
        (from_python(scipy.sparse.eye(2)), np.eye(2)),
    ],
)
def test_equivalent_values_are_identical(expected, actual):
    assert compare_one(expected, actual).status is Status.IDENTICAL


@pytest.mark.parametrize(
    ("expected", "actual", "message"),
    [
        (matrix(3), 4, "x is 3 in Octave and 4 in the port"),
        (matrix([1, 2, 3]), [1, 2.5, 4], "x(2) is 2 in Octave and 2.5 in the port (2 of 3"),
        (np.eye(2), [[1, 7], [0, 1]], "x(1,2) is 0 in Octave and 7"),
        (matrix([1, 2]), [1, 2, 3], "x is 1x2 in Octave and 1-D of 3 in the port"),
        (matrix([1, 2]), [np.ones(1), np.ones(2)], "list of 2"),
        (text("abc"), "abd", "abd"),
        (struct(a=cell(matrix(1), matrix(2))), {"a": [1, 3]}, "x.a{2} is 2 in Octave and 3"),
        (struct(a=matrix(1), b=matrix(2)), {"a": 1}, "absent in the port"),
        (struct(a=matrix(1)), {"a": 2, "b": 3}, "x.a is 1"),
        (cell(text("a"), text("b")), ["a"], "list of 1"),
        (
            from_python(scipy.sparse.eye(200)),
            scipy.sparse.eye(200, k=0) + scipy.sparse.eye(200, k=199),
            "x(1,200) is 0",
        ),
    ],
)
def test_wrong_value_is_located(expected, actual, message):
    finding = compare_one(expected, actual)
    assert (finding.status, finding.name) == (Status.DIFFERS, "the variable x")
    assert message in finding.message
    assert finding.reference_location.file == "octave"
    assert finding.port_location.file == "python"


@pytest.mark.parametrize(
    ("expected", "actual", "message"),
    [
        (FunctionHandle("@sin"), 3, "function handle"),
        (matrix(3), object(), "of type object in the port"),
        (matrix(3), "out.txt", "another use"),
        (matrix([1, 2]), (np.ones(2), 0.5), "another use"),
        (matrix(3), scipy.optimize.OptimizeResult(x=3), "another use"),
        (struct(x=matrix(3), n=matrix(1)), scipy.optimize.OptimizeResult(x=3), "another use"),
        (struct(TolX=matrix(3)), {"xatol": 3}, "another use"),
        (text("%5.2f\\n"), "{:5.2f}", "format string"),
        (Variable(matrix(3), None, "a loop variable"), 2, "it is a loop variable"),
        (matrix(3), Variable(matrix(2), None, "a loop variable"), "it is a loop variable"),
    ],
)
def test_value_of_another_kind_is_not_compared(expected, actual, message):
    finding = compare_one(expected, actual)
    assert finding.status is Status.NOT_COMPARED
    assert message in finding.message


def test_variables_of_the_reference_only_are_one_finding():
    (finding,) = compare({"a": matrix(1), "b": matrix(2)}, {"c": 3})
    assert (finding.status, finding.count, finding.name) == (
        Status.NOT_COMPARED,
        2,
        "the variables a, b",
    )


@pytest.mark.parametrize(
    ("expected", "actual", "clause", "statuses"),
    [
        (matrix([3, 1]), [2, 0], "x from 0", (Status.DIFFERS, Status.AGREES)),
        (matrix([3, 1]), [3, 1], "x from 0", (Status.IDENTICAL, Status.DIFFERS)),
        (matrix([3, 1]), [[1], [3]], "x up to order", (Status.DIFFERS, Status.AGREES)),
        (BASIS, BASIS * [1, -1], "x up to sign", (Status.DIFFERS, Status.AGREES)),
        (matrix(1), 1.001, "x within 1e-2", (Status.DIFFERS, Status.AGREES)),
        (matrix(1), 2, "x ignored", (Status.DIFFERS, Status.NOT_COMPARED)),
        (
            struct(a=matrix(1), b=matrix(1)),
            {"a": 1, "b": 2},
            "x.b ignored",
            (Status.DIFFERS, Status.IDENTICAL),
        ),
        (np.ones((1, 2), np.uint8), np.ones(2), "x with class", (Status.IDENTICAL, Status.DIFFERS)),
    ],
)
def test_clauses_apply(expected, actual, clause, statuses):
    assert tuple(compare_one(expected, actual, c).status for c in (None, clause)) == statuses


def test_clause_on_an_unknown_name_is_an_input_error():
    with pytest.raises(InputError, match="y is not a variable of the reference"):
        compare_one(matrix(1), 1, "y from 0")


@pytest.mark.parametrize(
    ("expected", "actual", "cause"),
    [
        (matrix([3, 1]), [2, 0], "--compare 'x from 0'"),
        (BASIS, BASIS * [1, -1], "--compare 'x up to sign'"),
        (matrix(DATA), np.sort(DATA), "--compare 'x up to order'"),
        (matrix([[1, 2, 3], [4, 5, 6]]), [[1, 4], [2, 5], [3, 6]], "transposed"),
        (matrix([[1, 3, 5], [2, 4, 6]]), [[1, 2, 3], [4, 5, 6]], 'order="F"'),
        (matrix(DATA.std(ddof=1)), DATA.std(), "ddof=1"),
        (matrix(DATA.var(ddof=1)), DATA.var(), "(n-1)/n for n = 5"),
        (matrix(2.5), 2.0, None),
        (matrix(DATA), DATA + 1, None),
    ],
)
def test_cause_is_given_only_if_it_fits(expected, actual, cause):
    finding = compare({"x": expected, "data": matrix(DATA)}, {"x": actual})[0]
    assert finding.status is Status.DIFFERS
    assert cause in finding.cause if cause else finding.cause is None


def test_text_and_shapes_that_vary_are_not_compared():
    expected = {"stamp": text("12:00"), "history": matrix([1, 2])}
    keys = list(list_leaves(build_effects(expected, "octave")))
    variations = (
        vary(cause=VariationCause.INVENTED_VALUE),
        vary(instability=VariationCause.ROUNDING),
    )
    judge = Judge(
        None,
        EffectTolerances(MeasurementLevel.OPERATIONS, dict(zip(keys, variations, strict=True))),
    )
    findings = compare(expected, {"stamp": "13:15", "history": [1, 2, 3]}, judge=judge)
    assert [finding.status for finding in findings] == [Status.NOT_COMPARED] * 2


@pytest.mark.parametrize(
    ("number", "status"),
    [(6.5, Status.DIFFERS), (0, Status.NOT_COMPARED), (np.inf, Status.NOT_COMPARED)],
)
def test_none_stands_only_for_a_sentinel(number, status):
    assert compare_one(matrix(number), None).status is status
