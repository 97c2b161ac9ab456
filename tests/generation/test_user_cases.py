"""Python objects as the arguments of fixed cases."""

import numpy as np
import pytest
from scipy import sparse

from octave_port.errors import InputError
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.generation.case_sources import create_case_source, find_vector_indices
from octave_port.generation.user_cases import convert_example
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.model import FunctionHandle, Struct


def create_function(parameters, body="y = 1;"):
    source = f"function y = f({parameters})\n{body}\nend\n"
    return OctaveFunction.from_files("f", {"f.m": source.encode()})


def test_each_python_type_has_its_octave_class_and_shape(octave):
    examples = [
        ("text", "char 1x4"),
        ([1, 2], "double 2x1"),
        ([np.ones(2), np.ones(2)], "double 2x2"),
        (np.arange(3), "double 3x1"),
        (["a", 1], "cell 1x2"),
        (np.array(["a", "b"]), "cell 1x2"),
        ([[1, 2], [3]], "cell 1x2"),
        ({"a": {"b": "c"}}, "struct 1x1"),
        ([{"a": 1, "b": 2}, {"b": 3, "a": 4}], "struct 1x2"),
        ([{"a": 1}, {"b": 1}], "cell 1x2"),
        (sparse.eye_array(2), "sparse double 2x2"),
        (np.float32(1), "single 1x1"),
        (np.int8(1), "int8 1x1"),
        (np.ones((2, 1), ">u2"), "uint16 2x1"),
        (np.array([2**63], np.uint64), "uint64 1x1"),
        (np.ones((1, 2, 1, 2, 2), np.int32), "int32 1x2x1x2x2"),
        (FunctionHandle("@(x) x + c", {"c": 1}), "function_handle 1x1"),
    ]
    body = "y = [repmat('sparse ', 1, issparse(x)) class(x) ' ' sprintf('%dx', size(x))](1:end-1);"
    function = create_function("x", body)
    with OctaveRunner(function) as runner:
        outcomes = runner.run_cases([convert_example(function, (obj,)) for obj, _ in examples])
    assert [outcome.outputs[0].text for outcome in outcomes] == [text for _, text in examples]


def test_mapping_is_a_struct_unless_it_names_the_parameters():
    assert convert_example(create_function("x"), {"x": 1}) == (1,)
    assert convert_example(create_function("a, b"), {"b": 1, "a": 2}) == (2, 1)
    assert isinstance(convert_example(create_function("x"), {"tol": 1})[0], Struct)
    with pytest.raises(InputError, match="takes a, b, not tol"):
        convert_example(create_function("a, b"), {"tol": 1})


def test_cases_may_differ_in_length():
    column = np.ones((2, 1))
    cases = [(), [column], (column, np.eye(2), column)]
    source = create_case_source(create_function("a, varargin"), None, cases, 0)
    assert [len(sample.case) for sample in source.samples] == [0, 1, 3]
    assert source.argument_names == ("a", "argument 2", "argument 3")
    assert find_vector_indices(None, source.samples) == (0, 2)


@pytest.mark.parametrize("inputs", [None, "", " \n"])
def test_function_without_parameters_has_one_empty_case(inputs):
    source = create_case_source(create_function(""), inputs, 500, 0)
    assert ([sample.case for sample in source.samples], source.is_fixed) == ([()], True)


CYCLIC = {}
CYCLIC["self"] = CYCLIC


@pytest.mark.parametrize(
    ("obj", "expected_message"),
    [
        (np.sin, r"--inputs 'f = @.*calls="),
        ({"options": [len, 1]}, "Python function"),
        (None, "not None"),
        ({1: 2}, "keys are strings"),
        (2**63, "too large"),
        ([2**70], "too large"),
        (CYCLIC, "nests deeper"),
    ],
)
def test_unsupported_argument_is_rejected(obj, expected_message):
    with pytest.raises(InputError, match=expected_message):
        convert_example(create_function("x"), (obj,))
