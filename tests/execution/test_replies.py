"""A reply is validated as data, and keeps the class of each output."""

import io
from pathlib import Path

import numpy as np
import pytest

from octave_port.execution.calls import OVERSIZED_REPLY
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.python_runner import PythonFunction, PythonRunner
from octave_port.execution.workers.replies import BadReplyError, read_reply
from octave_port.execution.workers.requests import Request
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.codec import encode_values
from octave_port.values.model import (
    CellArray,
    CharArray,
    FunctionHandle,
    Opaque,
    SparseMatrix,
    Struct,
)

JOB_NUMBER = 41
VALID_FIELDS = {
    "case_table": np.array([[0.0, 1, 0]]),
    "is_mutated": np.zeros((1, 1), bool),
    "notes": "\0\0",
    "call_table": np.empty((0, 3)),
    "omitted_indices": np.empty(0),
    "output": np.ones((1, 1)),
}


def read_fields(job_number=JOB_NUMBER, **fields):
    reply = encode_values([JOB_NUMBER, *(VALID_FIELDS | fields).values()])
    return read_reply(
        io.BytesIO(reply), job_number, Request("octave", [(1.0,)], range(1, 2)), 10_000
    )


def run_octave(path):
    return OctaveRunner(OctaveFunction.from_path(path), batch_timeout=60).run_cases([(1.0,)])[0]


def run_python(expression):
    source = f"import numpy as np\ndef f(x): return {expression}"
    function = PythonFunction(Path("f.py"), "f", {"f.py": source.encode()})
    with PythonRunner(function, nargout=1, batch_timeout=60) as runner:
        return runner.run_cases([(1.0,)])[0]


def test_reply_to_another_job_is_rejected():
    assert read_fields()[0].outputs == (1,)
    with pytest.raises(BadReplyError, match="another job"):
        read_fields(JOB_NUMBER + 1)


@pytest.mark.parametrize(
    "fields",
    [
        {"case_table": np.array([[0.0, 2, 0]])},
        {"case_table": np.array([[3.0, 1, 0]])},
        {"case_table": np.array([[0.0, np.nan, 0]])},
        {"case_table": np.array([[0j, 1, 0]])},
        {"case_table": "text"},
        {"case_table": np.array([[0.0, 1, 1]]), "call_table": np.array([[0.0, 1, 0]])},
        {"is_mutated": np.zeros(1, bool)},
        {"notes": "\0"},
        {"notes": 1.0},
        {"omitted_indices": np.array([1.0])},
        {"omitted_indices": np.array([0.0])},
    ],
)
def test_inconsistent_reply_is_rejected(fields):
    with pytest.raises(BadReplyError, match="cannot be read"):
        read_fields(**fields)


def test_sparse_output_counts_at_its_dense_size():
    indices = np.empty(0, np.int64)
    with pytest.raises(BadReplyError) as raised:
        read_fields(output=SparseMatrix((1000, 1000), indices, indices, np.empty(0)))
    assert raised.value.kind == OVERSIZED_REPLY


@pytest.mark.parametrize(
    ("expression", "value_type", "type_name"),
    [
        ("'text'", CharArray, "char"),
        ("{1, 'a'}", CellArray, "cell"),
        ("struct('a', {1, 2})", Struct, "struct"),
        ("@(z) z + x", FunctionHandle, "function_handle"),
        ("intmax('int64')", np.ndarray, "int64 above 2^53"),
        ("containers.Map()", Opaque, "containers.Map"),
        ("repmat('a', 1, 1e7)", Opaque, "char"),
        ("{cell(1, 1e5)}", Opaque, "cell"),
        ("struct('a', zeros(1e3))", Opaque, "struct"),
        ("(@(data) @() data)(zeros(1e3))", Opaque, "function_handle"),
    ],
)
def test_octave_output_is_within_numeric_only_limits(expression, value_type, type_name, function):
    outcome = run_octave(function(f"y = {expression};"))
    assert type(outcome.outputs[0]) is value_type
    assert outcome.comparands == (Opaque(type_name),)


@pytest.mark.parametrize(
    ("expression", "value_type", "type_name"),
    [
        ("'text'", CharArray, "str"),
        ("[1, 'a']", CellArray, "list"),
        ("[[1], [1, 2]]", CellArray, "ragged list"),
        ("{'a': 1}", Struct, "dict"),
        ("None", Opaque, "NoneType"),
        ("'a' * 10**7", Opaque, "str"),
        ("dict.fromkeys(map(str, range(10**5)))", Opaque, "dict"),
        ("{'a': np.zeros(10**6)}", Opaque, "dict"),
    ],
)
def test_python_output_is_within_numeric_only_limits(expression, value_type, type_name):
    outcome = run_python(expression)
    assert type(outcome.outputs[0]) is value_type
    assert outcome.comparands == (Opaque(type_name),)


@pytest.mark.parametrize("dtype", ["int32", "float32", "bool"])
def test_python_output_keeps_its_class_and_is_compared_as_double(dtype):
    outcome = run_python(f"np.ones(2, '{dtype}')")
    assert (outcome.outputs[0].dtype, outcome.comparands[0].dtype) == (dtype, float)


def test_long_numeric_list_is_compared():
    assert run_python("[0.5] * 10**6").comparands[0].shape == (10**6,)


def test_octave_output_with_zero_imaginary_part_is_compared_as_real(function):
    assert run_octave(function("y = complex(x, 0);")).comparands[0].dtype == float
