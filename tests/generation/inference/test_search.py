"""Inference in the real Octave, on one small function for each kind of evidence."""

import pytest

from octave_port import verify
from octave_port.errors import UncheckedError
from octave_port.generation.inference.search import infer_inputs
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction

pytestmark = pytest.mark.usefixtures("octave")


@pytest.fixture
def infer(write):
    """Return the line that is inferred for the function `f` with this header and body."""

    def infer_line(header, body, **options):
        path = write("f.m", f"function {header}\n{body}\nend\n")
        return infer_inputs(OctaveFunction.from_path(path), 10, **options)

    return infer_line


@pytest.mark.parametrize(
    ("header", "body", "expected"),
    [
        ("y = f()", "y = 1;", ""),
        ("g = f(z)", "g = 1 ./ (1 + exp(-z));", "z[m,n]"),
        ("J = f(X, y, theta)", "J = sum((X*theta - y).^2);", "X[m,n], y[m,1], theta[n,1]"),
        ("C = f(A, B)", "C = A * B;", "A[m,n], B[n,k]"),
        ("d = f(A)", "d = det(A);", "A[n,n]"),
        ("R = f(S)", "R = chol(S);", "S[n,n] with spd"),
        ("y = f(x)", "if x > 0, y = x; else, y = -2*x; end", "x"),
        ("y = f(x)", "y = acos(x);", "x[m,n] in -0.95..0.95"),
        ("y = f(x)", "y = sqrt(x);", "x[m,n] in 0.1..10"),
        ("s = f(last)", "s = 0; for i = 1:last, s = s + i; end", "last in int 1..10"),
        ("y = f(v)", "y = v(1) * v(4);", "v[4,1]"),
        ("c = f(a, b)", "c = cross(a, b);", "a[3,1], b[3,1]"),
        ("y = f(X, w)", "y = [ones(rows(X), 1), X] * w(:);", "X[m,n], w[n+1,1]"),
        ("y = f(s)", "y = upper(strtrim(s));", "s in text"),
        ("y = f(a, b)", "y = bitand(a, b);", "a[m,n] in int 0..255, b[m,n] in int 0..255"),
    ],
)
def test_infers_line_from_usage(infer, header, body, expected):
    assert infer(header, body) == expected


def test_follows_arguments_into_helpers(infer, write):
    write("factorise.m", "function R = factorise(M)\nR = chol(M);\nend\n")
    assert infer("R = f(s)", "R = factorise(s);") == "s[n,n] with spd"


def test_infers_option_strings_and_optional_arguments(infer):
    body = """if nargin < 2, unit = 'km'; end
    switch unit
      case 'km', y = x(1) * x(2);
      case {'nm', 'mi'}, y = x(1);
    end"""
    assert infer("y = f(x, unit)", body) == "x[2,1], unit? in {'km', 'nm', 'mi'}"


def test_infers_struct_fields_that_are_read(infer):
    line = infer("model = f(model, X)", "model.y = X * model.w + model.b;")
    assert line == "model = struct('b', b, 'w', w), X[m,n] given b, w[n,1]"


def test_infers_handles_of_the_called_arity(infer):
    line = infer("y = f(rhs, y, n)", "for i = 1:n, y = y + 0.1 * rhs(0.1 * i, y); end")
    rhs, _, count = parse_input_spec(line).parameters
    assert len(rhs.expressions) > 1
    assert all(text.startswith("@(t, y)") for text in rhs.expressions)
    assert count.kind == "int"


def test_relates_a_count_to_a_length(infer):
    line = infer("y = f(x, k)", "y = sort(x); y = y(1:k);")
    assert line == "x[n,1], k in int 1..10 where k <= n"


def test_integer_range_surrounds_the_literals(infer):
    body = "y = ismember(month, [1 3 12]) && mod(year, 400) == 0;"
    assert infer("y = f(year, month)", body) == "year in int 0..2000, month in int 0..13"


def test_uses_dimensions_from_the_help_text(infer):
    body = "% X: d x n data\n% t: 1 x n targets\ny = X .* t;"
    assert infer("y = f(X, t)", body) == "X[d,n], t[1,n]"


def test_generalises_the_structure_of_a_help_example(infer):
    body = "% Example:\n% R = [0 -1 0; 1 0 0; ...\n%      0 0 1];\n% y = f(R)\ny = R';"
    assert infer("y = f(R)", body) == "R[n,n] with rotation"


def test_takes_the_scale_from_a_given_example(infer):
    body = "if p < 5e4 / 2, error('too low'); end\ny = p;"
    (pressure,) = parse_input_spec(infer("y = f(p)", body, examples=[(101325.0,)])).parameters
    assert pressure.lower_bound < 101325 < pressure.upper_bound


def test_excludes_values_on_which_a_loop_does_not_end(infer):
    line = infer("n = f(x)", "n = 0; while x < 100, x = 2 * x; n = n + 1; end")
    assert parse_input_spec(line).parameters[0].lower_bound > 0


def test_numeric_only_has_no_optional_argument_or_expression(infer):
    body = "% U: upper triangular matrix\nif nargin < 2, c = 1; end\ny = c * trace(U);"
    assert infer("y = f(U, c)", body, numeric_only=True) == "U[n,n], c"


def test_numeric_only_rejects_a_struct(infer):
    with pytest.raises(UncheckedError, match="options is a struct"):
        infer("y = f(options)", "y = options.tol;", numeric_only=True)


def test_reports_a_missing_function(infer):
    with pytest.raises(UncheckedError, match="needs `no_such_toolbox`"):
        infer("y = f(x)", "y = no_such_toolbox(x);")


def test_reports_a_syntax_error(infer):
    with pytest.raises(UncheckedError, match="syntax error in line 2"):
        infer("y = f(x)", "y = x +* ;")


def test_reports_what_was_tried(infer):
    with pytest.raises(UncheckedError, match=r"(?s)most often with: never.*\n  x: never.*--inputs"):
        infer("y = f(x)", "error('never');")


def test_reports_an_endless_loop_without_a_timeout(infer):
    with pytest.raises(UncheckedError, match=r"did not finish in \d+ steps"):
        infer("y = f(x)", "while true, y = x; end")


def test_is_deterministic_for_a_random_function(infer):
    body = "y = x(1:k) + rand(k, 1); if rand < 0.1, error('unlucky'); end"
    assert len({infer("y = f(x, k)", body) for _ in range(2)}) == 1


def test_inferred_line_separates_a_faithful_port_from_a_transposed_one(write):
    path = write("scale.m", "function Y = scale(X)\nY = X ./ (1 + sum(abs(X), 2));\nend\n")

    def check_port(port):
        return verify(path, port, cases=80, counterexamples=False)

    assert check_port(lambda X: X / (1 + abs(X).sum(axis=1, keepdims=True))).passed
    assert check_port(lambda X: X / (1 + abs(X).sum(axis=0, keepdims=True))).verdict == "differs"


def test_infers_line_for_a_package_function_with_a_package_helper(write):
    write("+linear/factorise.m", "function R = factorise(M)\nR = det(M);\nend\n")
    path = write("+linear/f.m", "function y = f(A)\ny = linear.factorise(A);\nend\n")
    assert infer_inputs(OctaveFunction.from_path(path), 10) == "A[n,n]"
