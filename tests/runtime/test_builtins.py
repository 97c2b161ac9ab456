"""Every built-in and operator against real Octave, on every kind of shape."""

import re
import zlib

import pytest

from octave_port import runtime as rt
from octave_port.translate.analysis.version_differences import Quirk, probe_quirk
from octave_port.translate.specializers.builtins import TABLE
from tests.translate.differential import (
    DECLARATIONS,
    find_mismatch,
    generate_small_cases,
    translate_source,
)


def split_snippets(text):
    """Return the statements in `text`, which two spaces or a newline separate.

    A bare expression is assigned to `r`.
    """
    snippets = re.split(r"\s{2,}|\n", text.strip())
    return [snippet if snippet.endswith(";") else f"r = {snippet};" for snippet in snippets]


# Tried on empty arrays, NaN and logical arrays too.
ANY_ARRAY_SNIPPETS = split_snippets(r"""
A + B  A - B  A .* B  A ./ B  A .\ B  A * B  A' * B  -A  +A  !A  A.'  1 - A  k - A  A + k  A / k
A == B  A < B  A ~= k  A & B  A | k  A && B  A || B  xor(A, B)  A .^ 2  2 .^ A  A .^ k  A .^ -k
[A, B]  [A; B]  [k, A]  [A; k]  [A, B; B, A]  [[], A]  horzcat(A, B)  vertcat(A, B)
sum(A)  sum(A, 1)  sum(A, 2)  sum(sum(A))  sum(sum(A, 2))  sum(A(:))  prod(A)  prod(A, 2)
sum(A, 1 + (k > 2))  cumsum(A)  cumsum(A, 2)  cumprod(A)  any(A)  any(A, 2)  all(A)  all(A, 1)
max(A)  min(A)  max(A, [], 1)  min(A, [], 2)  max(A, B)  min(A, k)  max(max(A))  nnz(A)
[~, r] = max(A);  [~, r] = min(A, [], 2);  [v, i] = min(A); r = v + i;  [~, r] = max(A(:));
sort(A)  sort(A, 2)  sort(A, 'descend')  [~, r] = sort(A);  [~, r] = sort(A, 2, 'descend');
find(A)  find(A > 0, 1)  [i, j] = find(A); r = [i(:), j(:)];  mean(A)  mean(A, 2)
size(A)  size(A, 2)  size(A)(1)  size(A, 3)  [m, n] = size(A); r = m - n;  numel(A)  length(A)
rows(A) + 10 * columns(A)  [isempty(A), isscalar(A), isrow(A), iscolumn(A), isvector(A)]
isequal(A, B)  [isnan(A), isinf(1 ./ A), isfinite(A)]  logical(A)  double(A) + double(A)
zeros(size(A))  ones(k - 1, 2)  [true(k), false(k)]  [NaN(1, k), nan(1), Inf(1, 2), inf]
eye(k)  eye(size(A))  eye(k, 2)  zeros([k 2])  z = size(A); r = ones(z);  eye(4)(k, :)
repmat(A, k, 2)  repmat(A, 2)  repmat(A, [1 k])  repmat(A, size(B))  reshape(A, 1, numel(A))
reshape(A, size(B))  reshape(A, [2 k])  reshape(A, 2, k - 1)  fliplr(A)  flipud(A)  full(A)
abs(A)  sign(A)  exp(A)  sqrt(A)  [floor(A), ceil(A), fix(A), round(A)]  kron(A, B)
A(:)  A(k)  A(end)  A(end - 1)  A(2:end)  A(1:k)  A(1:end - 1)  A(end:-1:1)  A(1:2:end)  A([])
A(k, :)  A(:, k)  A(k, end)  A(:, 2:end)  A(1:k, 1)  A([1 1], :)  A([1; 1])  A([1 1; 1 1])  A(:, :)
A(A > 0)  A(B > 0)  A(B(:, 1) > 0, :)  A(1, B(1, :) > 0)  A(find(B > 0), :)  A(find(A > 0))
A(k:end, k:end)  A(min(end, k))  A(k > 1)  sum(A(A > 0))  A(k / 2)
r = A; r(k) = 7;  r = A; r(k, :) = 7;  r = A; r(:, k) = B;  r = A; r(:) = B;  r = A; r(1, :) = B;
r = A; r(end + 1) = 1;  r = A; r(end + 1, :) = B(1, :);  r = A; r(k, k) = 2;  r = A; r(1:k) = 1;
r = A; r(A > 0) = 0;  r = A; r(B > 0) = B(B > 0);  r = A; r(2:end) = B(2:end);  r(k, :) = A(:);
r = A; r(:, 1) += 1;  r = A; r(:, 2:end) = B(:, 2:end);  r = []; r(:, k) = A;  r(2) = k > 1;
r = A; r(k, :) = [];  r = A; r(:, k) = [];  r = A(:); r(r > 0) = [];  r = A; r(k) = [];
r = A; r(k + 1:end, 1) = 5;  r = 0; if A, r = 1; end;  r = 0; if A(1) > 0 | B, r = 1; end;
r = 0; for c = A, r += 1; end;  r = 0; for c = find(A > 0), r += 1 + numel(c); end;
""")

# Octave's versions disagree on empty input here, or it has no meaning.
NONEMPTY_SNIPPETS = split_snippets(r"""
std(A)  std(A, 1)  var(A)  var(A, 0, 2)  std(A, [], 1)  median(A)  median(A, 2)  diff(A)  unique(A)
log2(A + 0.25)  repmat(A, size(B), [])  triu(A, B(1) * 2)  floor(sqrt(A + 2))
t = A > 0; if k > 2, t = A(1) > 0; end; r = -t;
mean(A, 1)  vecnorm(A)  vecnorm(A, 2, 2)  intersect(A, B)  length(intersect(find(A > 0), find(B)))
[U, S, V] = svd(A); r = U * S * V' + S;  svd(A)  rank(A)  polyval(A(:), B)  vec(A)  ndims(A)
ismember(A, B)  sub2ind([3 4], [1; k], [2; 4])  accumarray(1 + (A(:) > 0) * k, A(:))
accumarray([1 2; k 1; 1 2], A(1), [3 2])  sum(sumsq(A))
sumsq(A)  sumsq(A, 2)  meansq(A)  reshape(A, [], 2)  triu(A)  tril(A, -1)  diag(A)  diag(A(:), 1)
log(A + 0.25)  log2(abs(A))  log10(A + 3)  expm1(A)  sin(A) + cos(B)  tan(A) .* atan(B)
sinh(A) + cosh(A) + tanh(A)  atan2(A, B)  hypot(A, B)  mod(A, B)  rem(A, B)  mod(k, 3)  rem(-k, 3)
mod(A / 5, 0.1)  (A + 0.25) .^ 0.5  real(sqrt(A)) - imag(sqrt(B))  conj(sqrt(A))'  abs(A + 2i)
[pi, e, eps, realmin, 1 / realmax]  k ^ 2 - 2 ^ k  k ^ -1  1 / k  A ^ 2  2 * k * k / 3
inv(A + 9 * eye(size(A)))  inverse(A + 9 * eye(size(A)))  pinv(A)  det(A)  trace(A)  dot(A, B)
(A + 9 * eye(size(A))) \ B  A / (B + 9 * eye(size(B)))  (A + 9 * eye(size(A))) ^ -1  ones(2) \ A
norm(A)  norm(A, 1)  norm(A, Inf)  norm(A, 'fro')  linspace(A(1), B(1), k)  1:k  k:-1:1  0:A(1):2
A(1):0.1:B(1)  0:0.1:k / 10  k:-0.3:A(1)  1:size(A)  full(sparse([1 2 1], [k 1 k], A(1)))
bsxfun(@minus, A, B)  bsxfun(@max, A, B)  arrayfun(@(x) x ^ 2 * k, A)  arrayfun(@abs, A)
[plus(A, k), minus(A, k), times(A, k), rdivide(A, k), ldivide(k, A), power(A, k), uminus(A)]
[eq(A, k), ne(A, k), lt(A, k), le(A, k), gt(A, k), ge(A, k), and(A, k), or(A, k), not(A)]
[mtimes(A, 2), mrdivide(A, 2), mldivide(2, A)] * mpower(k, 2)  [transpose(A), ctranspose(A)]
numel(sprintf('%d: %5.2f|', k, A))  numel(num2str(A(1) * pi))  [strcmp('a', 'A'), strcmpi('a', 'A')]
assert(A(1) > 0, 'not %d', k); r = 1;  if k > 2, error('my:id', 'k is %d', k); end; r = k;
disp(A); display(k); printf('%d', k); fprintf(1, 'a'); fflush(stdout); warning('w'); r = 1;
format short; more off; r = exist('k', 'var') + nargin + nargout;
""")


def compute_seed(snippet):
    return zlib.crc32(snippet.encode())


@pytest.mark.parametrize("snippet", ANY_ARRAY_SNIPPETS)
def test_snippet_matches_octave_on_any_array(octave, snippet):
    seed = compute_seed(snippet)
    cases = generate_small_cases(seed) + generate_small_cases(seed + 1, nan=True)
    assert not (difference := find_mismatch(snippet, cases)), difference
    assert not (difference := find_mismatch(snippet, generate_small_cases(seed, logical=True))), (
        difference
    )


@pytest.mark.parametrize("snippet", NONEMPTY_SNIPPETS)
def test_snippet_matches_octave_on_nonempty_numbers(octave, snippet):
    assert not (
        difference := find_mismatch(
            snippet, generate_small_cases(compute_seed(snippet), empty=False)
        )
    ), difference


def test_snippets_cover_every_runtime_function(octave):
    names_by_quirk = {
        Quirk.MEAN_OF_NO_ROWS_IS_EMPTY: "mean_of_octave7",
        Quirk.LOOP_OVER_NO_ROWS_IS_SKIPPED: "columns_of_octave7",
    }
    used = {name for quirk, name in names_by_quirk.items() if not probe_quirk(quirk)}
    for snippet in ANY_ARRAY_SNIPPETS + NONEMPTY_SNIPPETS:
        for declaration in list(DECLARATIONS)[::3]:
            source = f"function r = f(A, B, k)\n{snippet}"
            text = translate_source(source, f"{declaration.format('')}, k in int 0..4")
            used.update(re.findall(r"rt\.(\w+)", text))
    assert set(dir(rt)) - used == set()


def test_snippets_cover_every_builtin():
    assert (
        set(TABLE) - set(re.findall(r"\w+", " ".join(ANY_ARRAY_SNIPPETS + NONEMPTY_SNIPPETS)))
        == set()
    )
