"""Compare the translation of each language feature with real Octave."""

import pytest

from tests.translate import random_programs
from tests.translate.differential import DECLARATIONS, find_mismatch, generate_small_cases

PROGRAMS = {
    "copy on assignment": "t = A; t(1) = 9; u = t'; t(end) = 8; r = [A(:); t(:); u(:)];",
    "a slice is a copy": "t = A(:, 1:end); A(1) = 9; v = A(:); v(1) = 7; r = [t(:); A(:)];",
    "a row is a copy": "t = A(1, :); u = A(:, end); A(1, :) = 9; u(1) = 7; r = [t(:); u; A(:)];",
    "rows swapped": "t = A(1, :); A(1, :) = A(end, :); A(end, :) = t; A(:, 1) += A(:, end); r = A;",
    "a copy made in a loop": "r = A; for i = 1:3, old = r; r(1) += 1; gap = r - old; end; r = gap;",
    "+= on a shared array": "t = A; t += 1; t .*= 2; t ./= 4; t -= k; r = [A, t];",
    "a function's result": "t = same(A); t(1) = 9; [u, v] = twice(B); u(1) = 5; r = [A(1), v(1)];",
    "a function's argument": "r = [spoil(A)(1), A(1), spoil(k), spoil(A > 0)(1)];",
    "ignored outputs": "[~, r] = twice(A); [t ~] = twice(B); r = [r(:); twice(t)(:)];",
    "optional arguments": "r = [scaled(k), scaled(k, 3), counted(), counted(1, A)];",
    "recursion": "r = factorial_(k + 2);",
    "a chain of assignments": "r = t = A + 1; t(1) = 0;",
    "steps": "r = k; r++; ++r; r--; r *= 3; r ^= 2; r /= 2;",
    "growth in a loop": "r = []; for i = 1:k, r(end + 1) = i ^ 2; r = [r, -i]; end",
    "growth from nothing": "for i = 1:k + 1, r(i, 2) = i; end",
    "a number that becomes a matrix": "r = 0; for i = 1:k, r = r + A * i; end; r = r * r';",
    "the counter after the loop": "for i = 1:k, if A(1) < i, break; end; end; r = i;",
    "a counter that is changed": "r = 0; for i = 1:3, i = i * 2; r(i) = i; end",
    "one counter in two loops": "r = 0; for i = 1:2, for i = 1:3, r += i; end; r += i; end",
    "counting down": "r = []; for (i = numel(A):-2:1) r = [r A(i)]; endfor",
    "over columns": "r = 0; for c = A, c(1) = 1; r = r + c; end; r = [r(:); A(:)];",
    "over fractions": "r = 0; for x = 0:0.1:k / 10, r = [r, x]; end",
    "a range fixed at the start": "r = k; for i = 1:r, r = r + 1; end",
    "while": "r = 0; while r < k, r += 1; if r == 2, continue; endif; A(1) += r; endwhile; r = A;",
    "while true": "r = 1; while true, r *= 2; if r > k, break; end; end",
    "elseif": "if k < 1, r = A; elseif k != 3 && !(A(1) > 0), r = 2; else r = [k k]; end",
    "switch": "switch k\ncase 0\nr = 1;\ncase {1, 3}\nr = A;\notherwise\nr = -1;\nendswitch",
    "switch on text": "t = 'b'; switch t, case 'a', r = 1; case {'b' 'c'}, r = 2; end",
    "return": "r = A; s = size(r); if k > 2, return; end; r = B;",
    "an unset variable": "if k > 1, t = 1; end; r = t;",
    "capture by value": "t = A; g = @(x) t * x + k; t(1) = 9; k = 0; r = [g(2), t];",
    "several calls of one handle": "g = @(x, y) x * y'; r = [g(A, A)(:); g(k, 2)];",
    "handles as arguments": "r = [apply(@(x) x .^ 2, A), apply(@abs, A), apply(@same, A)];",
    "a variable named as a built-in": "sum = sum(A(:)); mean = sum / 2; e = 3; r = mean(1) + e;",
    "Python's words": "lambda = k; in = 1; bool = 2; lambda_ = 4; r = lambda + in * true(bool);",
    "ans": "k + 1; r = ans * 2;",
    "dividing by zero": "n = 0; for i = 1:k, n += 1; end; r = [1 / n, n / n, n ^ -1];",
    "large integers": "r = 1; for i = 1:30 * k, r *= i; end; r = [log(r), sum(A(:) > 0) ^ 30];",
    "a count that doubles": "r = sum(A(:) > 0); for i = 1:30 * k, r = r + 1 + r; end",
    "Fibonacci": "r = 0; b = 1; for i = 1:30 * k, t = r + b; r = b; b = t; end; r = sqrt(r);",
    "a product of counts": "n = sum(repmat(A(1), 1e5, 1) > -9); r = sqrt(n * n * n * n) + k;",
    "a counter's test": "r = []; for i = 1:3, r(i) = A(1); if i == 2 || i > k, r(i) = 0; end; end",
    "spaces in brackets": "r = [k -1, k - 1, k  -  1, -k +1, k' k', k (1), k(1), !k ~k, [k] [2]];",
    "lines in brackets": "r = [1, ... one\n 2 % two\n % none\n 3, 4;\n];",
    "quotes": "t = 'it''s % no comment'; r = [k', numel(t), numel(\"a\\n\"), k'', k.'];",
    "block comments": "r = 1;\n%{\nr = 2;\n#{\nr = 3;\n#}\nr = 4;\n%}\n# r = 5;\nr += k;",
    "continued lines": "r = k + ...\n  2 * ... twice\n  (A\n + 1);",
}
HELPERS = """
function x = same(x)
end
function [a, b] = twice(x)
  a = x; b = a;
end
function x = spoil(x)
  x(1) = 0;
end
function y = scaled(x, factor)
  if nargin < 2, factor = 10; end
  y = x * factor;
end
function n = counted(a, b)
  n = nargin;
end
function f = factorial_(n)
  if n <= 1, f = 1; else, f = n * factorial_(n - 1); end
end
function y = apply(g, x)
  y = g(x);
"""


@pytest.mark.parametrize("name", PROGRAMS)
def test_language_feature_matches_octave(octave, name):
    # The test helper closes the last function and adds a line to it, which does no harm there.
    body = f"{PROGRAMS[name]}\ns = size(r);\nend\n{HELPERS}  r = y;"
    assert not (mismatch := find_mismatch(body, generate_small_cases(1, empty=False))), mismatch


def test_random_expressions_match_octave(octave):
    scalar_cases = [
        (a, b, k + 1)
        for a, b, k in generate_small_cases(0) + generate_small_cases(1)
        if a.size == b.size == 1
    ]
    scalar_declaration = dict([list(DECLARATIONS.items())[-1]])
    for seed in range(100):
        mismatch = find_mismatch(
            random_programs.generate_arithmetic(seed),
            scalar_cases,
            scalar_declaration,
            must_return=False,
        )
        assert not mismatch, mismatch


def test_random_programs_match_octave(octave):
    for seed in range(25):
        mismatch = find_mismatch(
            random_programs.generate_program(seed), generate_small_cases(seed), must_return=False
        )
        assert not mismatch, mismatch
