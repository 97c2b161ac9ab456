"""A printed argument is an Octave expression that reproduces it."""

from octave_port.execution.octave_runner import OctaveRunner
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.formatting import format_call, format_value
from octave_port.values.model import CellArray, FunctionHandle

EXPRESSIONS = [
    "uint8([1, 2])",
    "single([0.1; 2])",
    "int16(zeros(0, 3))",
    "[int64(9007199254740993), int64(-2)]",
    "'it''s'",
    "''",
    "char(zeros(1, 0))",
    '"a\\n\\310"',
    "['ab'; 'cd']",
    "reshape('abcd', 1, 2, 2)",
    "reshape([1, 2, 3, 4], 1, 2, 2)",
    "logical(reshape([1, 0], 1, 1, 2))",
    "{1, 'a'; {}, [1, 2]}",
    "cell(0, 2)",
    "reshape({1, 2}, 1, 1, 2)",
    "struct('tol', 0.1, 'names', {{'a'}})",
    "struct('a', {1; 2})",
    "struct('a', {})",
    "struct()",
    "sparse([1; 3], [1; 2], [5; 6], 3, 2)",
    "sparse(2, 3)",
]


def test_values_from_octave_print_as_their_expressions(function):
    path = function(f"y = {{{', '.join(EXPRESSIONS)}}};")
    with OctaveRunner(OctaveFunction.from_path(path), timeout=60) as runner:
        (outcome,) = runner.run_cases([(0.0,)])
    assert list(map(format_value, outcome.outputs[0].items)) == EXPRESSIONS


def test_call_lists_the_variables_that_its_handles_capture():
    inner = FunctionHandle("@(x) x + c", {"c": 2.0})
    case = (CellArray((1, 1), (FunctionHandle("@(x) g (x)", {"g": inner}),)),)
    assert format_call("f", case) == "f({(@(x) g (x))}) with c = 2, g = @(x) x + c"
