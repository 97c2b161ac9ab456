"""The Octave expressions of an inputs line, evaluated in Octave."""

import numpy as np
import pytest

from octave_port.errors import InputError
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.generation.case_sources import create_case_source, find_vector_indices
from octave_port.generation.expressions import evaluate_expressions
from octave_port.generation.generator import generate_samples
from octave_port.generation.snippets.program import include_helpers
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.conversion import to_python

SOURCE = "function y = f(varargin)\ny = varargin{1}(2);\nend\n"
FUNCTION = OctaveFunction.from_files("f", {"f.m": SOURCE.encode()})
pytestmark = pytest.mark.usefixtures("octave")


def generate_cases(inputs, count=30, seed=0, function=FUNCTION, timeout=10):
    source = create_case_source(function, inputs, count, seed, timeout=timeout)
    return [sample.case for sample in source.samples]


def test_expression_reads_sizes_later_names_and_other_expressions():
    cases = generate_cases("a = [b, n], b = 2 * c, c in 1..3, d = W' given W[k,n]")
    assert len(cases) == 30
    for a, b, c, d in cases:
        assert (a.tolist(), b) == ([[2 * c, d.shape[0]]], 2 * c)


def test_single_element_stays_an_array_if_other_samples_have_more():
    inputs = "p = randperm(n), s = struct('w', W, 'n', n), k = numel(W) given W[n,1]"
    spec = parse_input_spec(inputs)
    smallest = [sample for sample in generate_samples(spec, 60, 0) if sample.sizes["n"] == 1]
    p, s, k = evaluate_expressions(FUNCTION, spec, smallest, 10)[0].case
    assert (repr(p), repr(k)) == ("array([[1.]])", "1")
    assert [items[0].shape for items in s.fields.values()] == [(1, 1), ()]


def test_choices_cover_every_alternative_with_its_type():
    cases = generate_cases("a in {1, 2.0, [], 'k  m', true, uint8(3), int64(4), 2i, -0}", 120)
    values = {repr(a) if not hasattr(a, "codes") else a.text for (a,) in cases}
    assert values == {
        *("1", "2.0", "k  m", "True", "2j", "-0.0", "array(3, dtype=uint8)", "array([[4]])"),
        "array([], shape=(0, 0), dtype=float64)",
    }


@pytest.mark.parametrize(
    "inputs",
    [
        "s = struct('maxit', 10, 'tol', tol, 'n', numel(tol), 'c', {{n, tol}})"
        " given tol in 1..1, n in int",
        "s = t given t = struct('maxit', 1e3, 'tol', 1.0, 'n', 1, 'c', {{2, 2.}})",
    ],
)
def test_integer_is_a_float_only_if_it_derives_from_a_real_value(inputs):
    for (struct,) in generate_cases(inputs, 5):
        fields = to_python(struct)
        values = [fields["maxit"], fields["tol"], fields["n"], *fields["c"]]
        assert list(map(type, values)) == [int, float, int, int, float]


def test_handle_keeps_its_digits_and_captured_variables():
    inputs = "g = @(x) x * 0.1234567890123456 + c + n, c in 1..1, n in int 2..2"
    cases = generate_cases(inputs, 2)
    captured = cases[0][0].captured_variables
    assert (repr(captured["c"]), repr(captured["n"])) == ("array(1.)", "array(2)")
    with OctaveRunner(FUNCTION) as runner:
        assert runner.run_cases(cases)[0].outputs[0].item() == 2 * 0.1234567890123456 + 1 + 2


def test_random_expression_is_repeatable_and_differs_between_cases():
    inputs = "a = randn(1), p = randperm(20), b = a + 1"
    first, second, other = (repr(generate_cases(inputs, seed=seed)) for seed in (3, 3, 4))
    assert first == second != other
    cases = generate_cases(inputs)
    assert len({a for a, _, _ in cases}) == len({p.tobytes() for _, p, _ in cases}) == 30
    assert all(b == a + 1 for a, _, b in cases)


def test_constant_is_evaluated_once():
    cases = generate_cases("a = magic(3), t = time(), u = t + 0 * x, x in 0..1")
    assert len({(id(a), t) for a, t, _, _ in cases}) == 1
    assert len({u for _, _, u, _ in cases}) <= 2  # one for each batch


def test_entry_can_call_the_function_of_its_own_name():
    assert generate_cases("eps = eps * 2", 1) == [(2 * np.finfo(float).eps,)]


def test_omitted_argument_is_not_evaluated():
    cases = generate_cases("x in 0..1, a? = x + 1, b? in {'p', 'q'}", 60)
    assert {len(case) for case in cases} == {1, 2, 3}
    assert all(case[1] == case[0] + 1 for case in cases if len(case) > 1)


def test_dropped_samples_are_replaced():
    cases = generate_cases("x[m,1], a = x(4)", 100)
    assert len(cases) == 100
    assert all(a == x[3, 0] for x, a in cases)


def test_evaluate_expressions_drops_samples_without_an_error():
    spec = parse_input_spec("x[m,1], a = x(4)")
    samples = list(generate_samples(spec, 40, 0))
    valid_sizes = [sample.sizes for sample in samples if sample.sizes["m"] >= 4]
    assert [s.sizes for s in evaluate_expressions(FUNCTION, spec, samples, 10)] == valid_sizes
    invalid_samples = [sample for sample in samples if sample.sizes["m"] < 4]
    assert invalid_samples
    assert evaluate_expressions(FUNCTION, spec, invalid_samples, 10) == []


def test_evaluation_leaves_an_outstanding_job_intact():
    with OctaveRunner(FUNCTION) as runner:
        wait_for_outcomes = runner.start_cases([(np.array([5.0, 6.0]),)])
        assert generate_cases("a = 1 + 1", 1) == [(2,)]
        assert wait_for_outcomes()[0].outputs[0].item() == 6


@pytest.mark.parametrize("reference_name", ["f.m", "+tools/f.m"])
@pytest.mark.parametrize(
    ("helper_path", "helper_name"),
    [("scale.m", "scale"), ("lib/scale.m", "scale"), ("lib/+maths/scale.m", "maths.scale")],
)
def test_expression_sees_helpers_and_data_files(write, reference_name, helper_path, helper_name):
    library = write("lib/unused.m", "").parent
    write(helper_path, "function y = scale(x, k)\ny = k * x;\nend\n")
    reference_path = write(reference_name, SOURCE)
    reference_path.with_name("data.txt").write_text("1 2\n3 4\n")
    function = OctaveFunction.from_path(reference_path, [library])
    inputs = f"g = @(t) {helper_name}(t, D(2)), E = {helper_name}(D, 2) given D = load('data.txt')"
    cases = generate_cases(inputs, 2, function=function)
    assert cases[0][1].tolist() == [[2, 4], [6, 8]]
    with OctaveRunner(include_helpers(function, [inputs])) as runner:
        outcome = runner.run_cases(cases)[0]
    assert (outcome.message, np.ravel(outcome.outputs).tolist()) == ("", [6])


def test_helper_that_draws_random_numbers_differs_between_cases(write):
    write("noise.m", "function y = noise()\ny = rand();\nend\n")
    function = OctaveFunction.from_path(write("f.m", SOURCE))
    assert len(set(generate_cases("a = noise()", function=function))) == 30


def test_vector_indices_of_expressions_come_from_the_samples():
    inputs = "x[m,1], p = randperm(m), A = eye(2), v in {[], [1; 2]}, s = 'ab', k = 1"
    source = create_case_source(FUNCTION, inputs, 20, 0)
    assert find_vector_indices(source.input_spec, source.samples) == (0,)
    samples = list(source.samples)
    assert (len(samples), find_vector_indices(source.input_spec, samples)) == (20, (0, 1, 3))


@pytest.mark.parametrize(
    ("inputs", "text_from_caret", "expected_message"),
    [
        ("a = 1 +* 2, b", "* 2, b", "*"),
        ("a = 1 2", "2", "2"),
        ("a in {'km' 'nm'}", "'nm'}", "comma between two choices"),
        ("a in {0, 1 -2}", "-2}", "comma between two choices"),
        ("a = b = 1", "b = 1", "cannot assign"),
        ("a = b + 1, b = c, c = a", "b + 1, b = c, c = a", "cycle: a uses b uses c uses a"),
        ("x, a = x + cc", "cc", "cc is undefined"),
        ("g = @(x) x - cc", "cc", "cc is undefined"),
        ("g in {@sin, @sine}", "@sine}", "sine is undefined"),
        ("a = [1 2] * [3 4], x", "[1 2] * [3 4], x", "nonconformant"),
        ("x[2,2], a in {1, x(9)}", "x(9)}", "out of bound"),
        ("a = num2cell([1 2]){:}", "num2cell([1 2]){:}", "2 values"),
        ("a = containers.Map()", "containers.Map()", "class containers.Map"),
    ],
)
def test_error_points_at_the_fault(inputs, text_from_caret, expected_message):
    with pytest.raises(InputError) as raised:
        generate_cases(inputs, 100)
    message, source_line, caret_line = str(raised.value).split("\n")
    assert expected_message in message
    assert source_line[caret_line.index("^") :] == text_from_caret


def test_expression_that_exceeds_the_timeout_is_an_error():
    with pytest.raises(InputError, match=r"this expression did not finish in 0\.3 s"):
        generate_cases("a = evalc('while true, end')", timeout=0.3)
