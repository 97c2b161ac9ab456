"""Both runners take cases of any length and type, and return outputs of any type whole."""

from collections import namedtuple

import numpy as np
import pytest
from scipy import sparse

from octave_port.errors import UncheckedError
from octave_port.execution import runner as runner_module
from octave_port.execution.drivers.protocol import ReplyLimits
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.python_runner import PythonRunner
from octave_port.execution.workers.replies import LoadError
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.codec import decode_values, encode_values
from octave_port.values.conversion import to_python
from octave_port.values.model import CellArray, CharArray, FunctionHandle, Opaque, Struct
from octave_port.values.python_objects import from_python

COLUMN = np.array([[1.5], [2.5]])
TYPED_ARGUMENTS = [
    (3, "double", "int"),
    (True, "logical", "bool"),
    (np.array(3, np.uint8), "uint8", "uint8"),
    (np.array(3, np.float32), "single", "float32"),
    (np.array([[3]]), "int64", "ndarray"),
    (np.ones((2,) * 6, np.int16), "int16", "ndarray"),
    (CharArray.from_text("é"), "char", "str"),
    (CellArray((0, 0), ()), "cell", "list"),
    (Struct((1, 1), {"a": (COLUMN,)}), "struct", "dict"),
    (Struct((1, 2), {"a": (COLUMN, COLUMN)}), "struct", "list"),
    (from_python(sparse.eye_array(2)), "double", "csc_array"),
]


def create_octave_runner(source, **helpers):
    files = {f"{name}.m": text.encode() for name, text in {"f": source, **helpers}.items()}
    return OctaveRunner(OctaveFunction.from_files("f", files))


def run_python(function, cases, **attributes):
    with PythonRunner(function, nargout=1) as runner:
        vars(runner).update(attributes)
        return runner.run_cases(cases)


def get_results(outcomes):
    return [to_python(outcome.outputs[0]) for outcome in outcomes]


@pytest.mark.parametrize("is_nested", [False, True])
@pytest.mark.parametrize("is_recorded", [False, True])
def test_argument_has_its_class_in_both_languages(octave, is_nested, is_recorded):
    arguments, class_names, type_names = map(list, zip(*TYPED_ARGUMENTS, strict=True))
    if is_nested:
        arguments = [CellArray((1, 1), (argument,)) for argument in arguments]
    if is_recorded:
        arguments = decode_values(encode_values(arguments))
    cases = [(argument,) for argument in arguments]
    runner = create_octave_runner(f"function y = f(x)\ny = class(x{'{1}' * is_nested});\nend")
    assert get_results(runner.run_cases(cases)) == class_names
    outcomes = run_python(lambda x: type(x[0] if is_nested else x).__name__, cases)
    assert get_results(outcomes) == type_names


@pytest.mark.parametrize("lengths", [[0], [0, 0], [2, 0, 1]])
def test_cases_differ_in_length(octave, lengths):
    cases = [(1.0,) * length for length in lengths]
    runner = create_octave_runner("function y = f(varargin)\ny = nargin;\nend")
    assert get_results(runner.run_cases(cases)) == lengths
    assert get_results(run_python(lambda *x: len(x), cases, flat_indices=[0, 1])) == lengths


def test_missing_default_is_a_defect_and_no_fitting_call_a_load_error():
    with PythonRunner(lambda x, gain: x * gain, nargout=1) as runner:
        outcomes = runner.run_cases([(1.0,), (1.0, 2.0)]) + runner.run_cases([(1.0,)])
        assert [outcome.is_defect for outcome in outcomes] == [True, False, True]
    with (
        PythonRunner(lambda x, gain: x * gain, nargout=1) as runner,
        pytest.raises(LoadError, match="3 argument"),
    ):
        runner.run_cases([(1.0,), (1.0, 2.0, 3.0)])


@pytest.mark.parametrize(("is_flat", "dimension_count"), [(False, 2), (True, 1)])
def test_nested_vectors_are_flattened_on_request(is_flat, dimension_count):
    case = Struct((1, 1), {"a": (CellArray((1, 2), (COLUMN.T, np.eye(2))),)}), COLUMN
    outcomes = run_python(
        lambda s, v: [s["a"][0].ndim, s["a"][1].ndim, v.ndim],
        [case],
        flat_indices=[0],
        flattens_nested_vectors=is_flat,
    )
    assert get_results(outcomes)[0].tolist() == [dimension_count, 2, 2]


@pytest.mark.parametrize(
    ("mutate", "indices"),
    [
        (lambda s: s["matrix"].sort_indices(), ()),
        (lambda s: s.update(number=float("nan")), ()),
        (lambda s: s.update(number=1.0), (1,)),
        (lambda s: s.update(extra=s), (1,)),
        (lambda s: s["items"].pop(), (1,)),
        (lambda s: s["items"][0].fill(0), (1,)),
        (lambda s: s["matrix"].data.fill(2), (1,)),
    ],
)
def test_nested_mutation_is_detected(mutate, indices):
    fields = {"number": np.nan, "items": [COLUMN, "a"], "matrix": sparse.eye_array(2)}
    outcomes = run_python(lambda x, s=None: s and mutate(s), [(1.0, from_python(fields)), (1.0,)])
    assert [outcome.mutated_indices for outcome in outcomes] == [indices, ()]


@pytest.mark.parametrize("declaration", ["", "persistent unused;"])
def test_handle_argument_resolves_helper_of_reference(octave, declaration):
    runner = create_octave_runner(
        f"function y = f(g)\n{declaration}\ny = g(2) + helper(0);\nend",
        helper="function y = helper(t, X)\nif nargin < 2, X = 10; end\ny = t * X;\nend",
    )
    handles = FunctionHandle("@helper"), FunctionHandle("@(t) helper(t, X)", {"X": np.array(3)})
    assert get_results(runner.run_cases([(handle,) for handle in handles])) == [20, 6]


def test_argument_that_cannot_be_built_is_unchecked(octave):
    cases = [(Opaque("containers.Map"),)]
    with pytest.raises(UncheckedError, match=r"in Octave: .*containers\.Map"):
        create_octave_runner("function y = f(x)\ny = 1;\nend").run_cases(cases)
    with pytest.raises(UncheckedError, match=r"in Python: .*containers\.Map"):
        run_python(lambda x: 1, cases)


def test_varargout_has_the_largest_count_that_does_not_raise(octave):
    runner = create_octave_runner(
        """function varargout = f(k)
        persistent count = 0;
        count += 1;
        if ~any(nargout == k), error('test:count', 'nargout is %d', nargout); end
        if nargout < 4, varargout = num2cell(count * (1:nargout)); end
        end"""
    )
    runner.max_nargout = 5
    cases = [(np.array([counts], float),) for counts in ([1], [1, 3], [2, 4], [0])]
    outcomes = runner.run_cases(cases)
    outputs = [[output.item() for output in outcome.outputs] for outcome in outcomes]
    assert outputs == [[1], [1, 2, 3], [1, 2], []]
    assert [outcome.message for outcome in outcomes] == ["", "", "", "nargout is 1"]


@pytest.mark.parametrize(
    ("result", "attributes", "output_count"),
    [
        ((1, 2), {}, 1),
        ((1, 2), {"max_nargout": 3}, 2),
        ([1, 2], {"max_nargout": 3}, 1),
        ((1, COLUMN), {}, 2),
        (namedtuple("Fit", "a b")(1, COLUMN), {}, 1),
        (namedtuple("Fit", "a b")(1, COLUMN), {"nargout": 2}, 2),
    ],
)
def test_python_result_is_split_into_outputs(result, attributes, output_count):
    assert len(run_python(lambda: result, [()], **attributes)[0].outputs) == output_count


def test_tuple_of_one_array_stays_a_container():
    (output,) = run_python(lambda: (COLUMN,), [()])[0].outputs
    assert (output.python_type, output.shape) == ("tuple", (1,))


def test_containers_of_a_large_batch_come_back_whole(octave):
    cases = [(index,) for index in range(200)]
    runner = create_octave_runner("function y = f(k)\ny.a = num2cell(k + (1:300));\nend")
    for outcomes in runner.run_cases(cases), run_python(lambda k: {"a": ["x", k] * 150}, cases):
        assert {len(outcome.outputs[0].fields["a"][0].items) for outcome in outcomes} == {300}


def test_only_the_oversized_output_of_a_batch_is_omitted(octave, monkeypatch):
    monkeypatch.setattr(runner_module, "FULL_LIMITS", ReplyLimits(100, 100, False))
    cases = [(2,), (500,), (3,)]
    runner = create_octave_runner("function y = f(k)\ny = blanks(k);\nend")
    for outcomes, name in (
        (runner.run_cases(cases), "char"),
        (run_python(lambda k: " " * k, cases), "str"),
    ):
        assert outcomes[1].outputs == (Opaque(f"{name} above the size limit"),)
        assert get_results(outcomes[::2]) == ["  ", "   "]
