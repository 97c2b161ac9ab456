"""Octave functions, each with faithful ports and with ports that make one known mistake.

A faulty port is listed under the text that its cause must contain; None where there must be none.
"""

from dataclasses import dataclass, field

import numpy as np
from scipy.linalg import svd
from scipy.special import expit

REGRESSION = "X[m,n], y[m,1], theta[n,1]"
DESCENT = f"{REGRESSION}, alpha in 0..1, num_iters in int 1..50"


@dataclass(frozen=True)
class Pair:
    signature: str
    body: str
    inputs: str
    faithful: list
    faulty: list = field(default_factory=list)

    @property
    def name(self):
        return self.signature.split("=")[1].split("(")[0].strip()

    def write(self, directory):
        path = directory / f"{self.name}.m"
        path.write_text(f"function {self.signature}\n{self.body}\nend\n")
        return path


def normalize(X, ddof=1):
    axis = int(len(X) == 1)
    mu = X[::-1].mean(axis) if len(X) > 1 else X.mean(axis)
    sigma = X.std(axis, ddof=ddof) if X.size > 1 else np.zeros(1)
    return (X - mu) * (1 / sigma), mu, sigma


def descend(X, y, theta, alpha, num_iters, *, in_place=False, early=False, dtype=float):
    history = []
    theta = theta if in_place else theta.copy()
    for _ in range(num_iters):
        before = np.mean((X @ theta - y) ** 2) / 2
        theta -= (alpha * np.mean((X @ theta - y) * X, axis=0)[:, None]).astype(dtype)
        history.append(before if early else np.mean((X @ theta - y) ** 2) / 2)
    return theta, history


def descend_by_gram(X, y, theta, alpha, num_iters):
    history = np.zeros((num_iters, 1))
    for step in range(num_iters):
        theta = theta - alpha * ((X.T @ X) @ theta - X.T @ y) / len(y)
        history[step] = (X @ theta - y).T @ (X @ theta - y) / (2 * len(y))
    return theta, history


def logistic(sigmoid, extra=0.0):
    def port(theta, X, y, lambda_):
        h = sigmoid(np.sum(X[:, ::-1] * theta.T[:, ::-1], axis=1, keepdims=True))
        cost = -np.mean(y * np.log(h + extra) + (1 - y) * np.log(1 - h + extra))
        penalised = np.vstack([[0], theta[1:]])
        cost += lambda_ * np.sum(penalised**2) / (2 * len(y))
        return cost, (X.T @ (h - y) + lambda_ * penalised) / len(y)

    return port


def stable_logistic(theta, X, y, lambda_):
    z = X @ theta
    penalised = np.vstack([[0], theta[1:]])
    cost = np.mean(np.logaddexp(0, z) - y * z) + lambda_ * np.sum(penalised**2) / (2 * len(y))
    return cost, X.T @ (expit(z) - y) / len(y) + lambda_ / len(y) * penalised


def with_ones(X):
    return np.hstack([np.ones((len(X), 1)), X])


def nearest(X, centroids):
    return ((X[:, None] - centroids) ** 2).sum(axis=2)


def differences(x, alias):
    previous = x.copy()
    result = previous if alias else previous.copy()
    for i in range(1, len(x)):
        result[i] = previous[i] - previous[i - 1]
    return result


def clipped_in_place(x):
    x[x < 0] = 0
    return x


def halved_into_integers(k):
    result = np.zeros(k.shape, dtype=int)
    result[:] = k / 2
    return result


def components(X):
    U, values, _ = svd(X.T @ X / len(X), lapack_driver="gesvd")  # NumPy's signs differ past 25 rows
    return U, np.diag(values)


PAIRS = [
    Pair(
        "[Z, mu, sigma] = standardise(X)",
        "mu = mean(X); sigma = std(X); Z = (X - mu) ./ sigma;",
        "X[m,n]",
        [normalize],
        [
            ("ddof=1", lambda X: normalize(X, ddof=0)),
            ("another order", lambda X: normalize(X)[::-1]),
        ],
    ),
    Pair(
        "v = variance(x)",
        "v = var(x);",
        "x[m,1] where m > 1",
        [lambda x: np.sum((x - x.mean()) ** 2 / (len(x) - 1))],
        [("ddof=1", lambda x: np.var(x))],
    ),
    Pair(
        "J = cost(X, y, theta)",
        "J = sum((X * theta - y) .^ 2) / (2 * length(y));",
        REGRESSION,
        [lambda X, y, t: (X @ t - y).T @ (X @ t - y) / 2 / len(y)],
        [
            ("twice", lambda X, y, t: np.mean((X @ t - y) ** 2)),
            ("--vectors flat", lambda X, y, t: np.sum((X @ t - y.ravel()) ** 2) / (2 * len(y))),
            ("1e-9", lambda X, y, t: np.mean((X @ t - y) ** 2) / 2 + 1e-9),
            ("float32", lambda X, y, t: np.mean((X @ t - y) ** 2, dtype=np.float32) / 2),
        ],
    ),
    Pair(
        "r = residual(X, y, theta)",
        "r = X * theta - y;",
        REGRESSION,
        [lambda X, y, t: -y.ravel() + (X * t.T)[:, ::-1].sum(axis=1)],
        [("broadcast", lambda X, y, t: X @ t - y.ravel())],
    ),
    Pair(
        "[theta, history] = descent(X, y, theta, alpha, num_iters)",
        """m = length(y); history = zeros(num_iters, 1);
        for k = 1:num_iters
          theta = theta - alpha / m * X' * (X * theta - y);
          history(k) = sum((X * theta - y) .^ 2) / (2 * m);
        end""",
        DESCENT,
        [descend, descend_by_gram],
        [
            ("changes its input", lambda *a: descend(*a, in_place=True)),
            (None, lambda *a: descend(*a, early=True)),
            ("float32", lambda *a: descend(*a, dtype=np.float32)),
        ],
    ),
    Pair(
        "theta = normal(X, y)",
        "theta = inv(X' * X) * X' * y;",
        "X[m,n], y[m,1]",
        [
            lambda X, y: np.linalg.inv(X.T @ X) @ (X.T @ y),
            lambda X, y: np.linalg.solve(X.T @ X, X.T @ y),
        ],
        [("1e-9", lambda X, y: np.linalg.solve(X.T @ X + 1e-9 * np.eye(X.shape[1]), X.T @ y))],
    ),
    Pair(
        "theta = normal_whole(X, y)",
        "theta = inv(X' * X) * X' * y;",
        "X[m,n] in int -20..20, y[m,1] in int -20..20 where m >= n",
        [lambda X, y: np.linalg.solve(X.T @ X, X.T @ y)],
    ),
    Pair(
        "theta = pseudo(X, y)",
        "theta = pinv(X' * X) * X' * y;",
        "X[m,n], y[m,1] where m > n",
        [lambda X, y: np.linalg.pinv(X.T @ X, rtol=None) @ (X.T @ y)],
        [(None, lambda X, y: np.linalg.inv(X.T @ X) @ X.T @ y)],
    ),
    Pair(
        "x = solved(A, b)",
        "x = A \\ b;",
        "A[n,n], b[n,1]",
        [np.linalg.solve, lambda A, b: np.linalg.inv(A) @ b],
    ),
    Pair("d = determinant(A)", "d = det(A);", "A[n,n]", [lambda A: np.linalg.det(A.T)]),
    Pair(
        "[J, grad] = logistic(theta, X, y, lambda)",
        """m = length(y); h = 1 ./ (1 + exp(-X * theta)); t = [0; theta(2:end)];
        J = (-y' * log(h) - (1 - y)' * log(1 - h)) / m + lambda / (2 * m) * (t' * t);
        grad = X' * (h - y) / m + lambda / m * t;""",
        "theta[n,1], X[m,n], y[m,1] in int 0..1, lambda in 0..10",
        [logistic(expit), logistic(lambda z: 1 / (1 + np.exp(-z))), stable_logistic],
        [("1e-9", logistic(expit, extra=1e-9))],
    ),
    Pair(
        "g = slope(z)",
        "s = 1 ./ (1 + exp(-z)); g = s .* (1 - s);",
        "z[m,n]",
        [lambda z: expit(z) * expit(-z), lambda z: expit(z) - expit(z) ** 2],
    ),
    Pair(
        "p = softmax(z)",
        "e = exp(z - max(z)); p = e / sum(e);",
        "z[m,1]",
        [lambda z: np.exp(z - np.logaddexp.reduce(z.ravel()))],
    ),
    Pair(
        "p = network(Theta1, Theta2, X)",
        """m = rows(X); h = 1 ./ (1 + exp(-[ones(m, 1), X] * Theta1'));
        [~, p] = max(1 ./ (1 + exp(-[ones(m, 1), h] * Theta2')), [], 2);""",
        "Theta1[h,n+1], Theta2[k,h+1], X[m,n]",
        [lambda A, B, X: expit(with_ones(expit(with_ones(X) @ A.T)) @ B.T).argmax(axis=1) + 1],
        [("0-based", lambda A, B, X: expit(with_ones(expit(with_ones(X) @ A.T)) @ B.T).argmax(1))],
    ),
    Pair(
        "idx = closest(X, centroids)",
        """for i = 1:rows(X)
          for k = 1:rows(centroids), d(k) = norm(X(i, :) - centroids(k, :)); end
          [~, idx(i, 1)] = min(d);
        end""",
        "X[m,n], centroids[K,n]",
        [lambda X, C: nearest(X, C).argmin(axis=1) + 1],
        [("ties", lambda X, C: len(C) - nearest(X, C)[:, ::-1].argmin(axis=1))],
    ),
    Pair(
        "B = folded(v, m, n)",
        "B = reshape(v, m, n);",
        "v[m*n,1], m, n",
        [lambda v, m, n: v.reshape(n, m).T],
        [('order="F"', lambda v, m, n: v.reshape(m, n))],
    ),
    Pair(
        "v = unrolled(A)",
        "v = A(:);",
        "A[m,n]",
        [lambda A: A.T.ravel()],
        [('order="F"', lambda A: A.ravel())],
    ),
    Pair(
        "B = turned(A)",
        "B = 2 * A';",
        "A[m,n]",
        [lambda A: (A + A).T],
        [("transpose", lambda A: 2 * A)],
    ),
    Pair(
        "y = rounded(x)",
        "y = round(x);",
        "x[m,n]",
        [lambda x: np.trunc(x) + np.trunc(2 * (x - np.trunc(x)))],
        [("away from zero", lambda x: np.round(x))],
    ),
    Pair(
        "y = percent(part, total)",
        "y = round(part / total * 100);",
        "part in int 0..40, total in int 1..40",
        [lambda part, total: np.floor(part / total * 100 + 0.5)],
        [("even", lambda part, total: round(part / total * 100))],
    ),
    Pair(
        "y = tenths(x)",
        "y = round(10 * x) / 10;",
        "x",
        [lambda x: np.sign(x) * np.floor(abs(x * 10) + 0.5) / 10],
        [("away from zero", lambda x: np.round(x, 1))],
    ),
    Pair(
        "r = remainder(x, k)",
        "r = rem(x, k);",
        "x[m,1] in int -20..20, k in int 1..7",
        [np.fmod],
        [("rem", np.mod)],
    ),
    Pair(
        "r = wrapped(x)",
        "r = mod(x, 3);",
        "x[m,1]",
        [lambda x: x % 3],
        [("rem", lambda x: np.fmod(x, 3))],
    ),
    Pair(
        "[best, where] = largest(x)",
        "[best, where] = max(x);",
        "x[m,1]",
        [lambda x: (x.max(), x.argmax() + 1)],
        [
            ("0-based", lambda x: (x.max(), x.argmax())),
            ("ties", lambda x: (x.max(), len(x) - x[::-1].argmax())),
        ],
    ),
    Pair(
        "order = ranked(x)",
        "[~, order] = sort(x, 'descend');",
        "x[m,1]",
        [lambda x: np.argsort(-x.ravel(), kind="stable") + 1],
        [("ties", lambda x: np.argsort(x.ravel(), kind="stable")[::-1] + 1)],
    ),
    Pair(
        "y = picked(x, idx)",
        "y = x(idx);",
        "x[m,1], idx[k,1] in int 1..m",
        [lambda x, idx: x[idx.astype(int).ravel() - 1]],
        [("1-based", lambda x, idx: x[idx.astype(int).ravel()])],
    ),
    Pair(
        "y = squares(n)",
        "y = (1:n) .^ 2;",
        "n in int 1..100",
        [lambda n: [k * k for k in range(1, n + 1)]],
        [("includes its end", lambda n: np.arange(1, n) ** 2)],
    ),
    Pair(
        "s = totals(A)",
        "s = sum(A);",
        "A[m,n]",
        [lambda A: A.sum() if len(A) == 1 else A[::-1].sum(axis=0)],
        [("single row", lambda A: A.sum(axis=0))],
    ),
    Pair(
        "C = product(A, B)",
        "C = A * B;",
        "A[n,n], B[n,n]",
        [lambda A, B: np.einsum("ik,kj", A, B)],
        [("@", lambda A, B: A * B)],
    ),
    Pair(
        "h = hypothesis(X, theta)",
        "h = X * theta;",
        "X[m,n], theta[n,1]",
        [np.dot],
        [("@", np.multiply)],
    ),
    Pair(
        "d = steps(x)",
        "d = x; for i = 2:numel(x), d(i) = x(i) - x(i - 1); end",
        "x[m,1]",
        [lambda x: differences(x, alias=False)],
        [(None, lambda x: differences(x, alias=True))],
    ),
    Pair(
        "x = rectified(x)",
        "x(x < 0) = 0;",
        "x[m,n]",
        [lambda x: np.maximum(x, 0)],
        [("changes its input", clipped_in_place)],
    ),
    Pair(
        "y = halved(k)",
        "y = k / 2;",
        "k[m,1] in int -50..50",
        [lambda k: 0.5 * k],
        [("truncation", halved_into_integers), ("truncation", lambda k: k // 2)],
    ),
    Pair(
        "y = cubed(k)",
        "y = k .^ 3;",
        "k[m,1] in int 1..100000",
        [lambda k: k * k * k],
        [(None, lambda k: k.astype(np.int32) ** 3)],
    ),
    Pair(
        "p = classify(theta, X)",
        "p = 1 ./ (1 + exp(-X * theta)) >= 0.5;",
        "theta[n,1], X[m,n]",
        [lambda theta, X: expit(X @ theta) >= 0.5, lambda theta, X: X @ theta >= 0],
        [(">=", lambda theta, X: expit(X @ theta) > 0.5)],
    ),
    Pair(
        "fee = shipping(weight)",
        "if weight >= 37.3, fee = 2.1 * weight; else, fee = 4.5; end",
        "weight in 0..1000",
        [lambda weight: 4.5 if weight < 37.3 else weight * 2.1],
        [
            ("", lambda weight: 2.1 * weight if weight > 37.3 else 4.5),
            ("", lambda weight: 2.1 * weight if weight >= 37.7 else 4.5),
        ],
    ),
    Pair(
        "n = above_mean(x)",
        "n = sum(x >= mean(x));",
        "x[m,1]",
        [lambda x: np.count_nonzero(x >= x.mean())],
        [("", lambda x: np.count_nonzero(x > x.mean()))],
    ),
    Pair(
        "y = guarded(x)",
        "y = sqrt(abs(x)); y(x > 2) = NaN;",
        "x[m,1]",
        [lambda x: np.where(x > 2, np.nan, np.abs(x) ** 0.5)],
        [(None, lambda x: np.abs(x) ** 0.5)],
    ),
    Pair(
        "y = reciprocal(x)",
        "y = 1 ./ x;",
        "x[m,1]",
        [lambda x: x**-1],
        [("1e-9", lambda x: (1 + 1e-9) / x)],
    ),
    Pair(
        "y = root(x)",
        "y = sqrt(x);",
        "x[m,1]",
        [np.emath.sqrt],
        [("complex", np.sqrt)],
    ),
    Pair(
        "y = highest(x)",
        "y = max(x);",
        "x[m,1] with nan inf",
        [np.nanmax],
        [("nanmax", np.max)],
    ),
    Pair(
        "r = photon(wavelength)",
        "r = [3e8 ./ wavelength, 6.6e-34 * 3e8 ./ wavelength];",
        "wavelength[m,1] in 4e-7..7e-7",
        [lambda w: 3e8 / w * [1, 6.6e-34]],
        [(None, lambda w: 3e8 / w * [1, 6.7e-34])],
    ),
    Pair(
        "g = squashed(z)",
        "g = 1 ./ (1 + exp(-z));",
        "z[m,n] in -50..50",
        [expit],
        [("", lambda z: (1 + np.tanh(z / 2)) / 2)],
    ),
    Pair(
        "theta = least_squares(X, y)",
        "theta = X \\ y;",
        "X[m,n], y[m,1] where m > n",
        [lambda X, y: np.linalg.pinv(X) @ y],
    ),
    Pair(
        "[U, S] = components(X)",
        "[U, S, ~] = svd(X' * X / rows(X));",
        "X[m,n]",
        [components],
        [("transpose", lambda X: (components(X)[0].T, components(X)[1]))],
    ),
    Pair(
        "c = build(w, h)",
        "c = 1 + (w / h^2 >= 25) + (w / h^2 >= 30);",
        "w in 30..200, h in 1..2.2",
        [lambda w, h: 1 + (w / h / h >= 25) + (w / h / h >= 30)],
        [(">=", lambda w, h: 1 + (w / h**2 > 25) + (w / h**2 > 30))],
    ),
    Pair(
        "g = shrunk(theta, lambda)",
        "g = theta + lambda * [0; theta(2:end)];",
        "theta[n+1,1], lambda in 0..10",
        [lambda theta, lambda_: np.vstack([theta[:1], theta[1:] * (1 + lambda_)])],
        [("first entry", lambda theta, lambda_: theta * (1 + lambda_))],
    ),
    Pair(
        "H = information(p)",
        "H = -sum(p .* log2(p));",
        "p[m,1] in 0.01..1",
        [lambda p: -np.sum(p * np.log(p)) / np.log(2)],
        [("0.6931472 times", lambda p: -np.sum(p * np.log(p)))],
    ),
    Pair(
        "t = ridge(X, y, lambda)",
        "t = (X' * X + lambda * eye(columns(X))) \\ (X' * y); t = X * t;",
        "X[m,n], y[m,1], lambda in 0.01..10",
        [lambda X, y, a: X @ (np.linalg.inv(X.T @ X + a * np.eye(X.shape[1])) @ (X.T @ y))],
    ),
    Pair(
        "upper = third(x)",
        "upper = x >= 1/3;",
        "x in 0..1",
        [lambda x: not x < 1 / 3],
        [("", lambda x: x > 1 / 3), ("", lambda x: x >= 0.3333)],
    ),
    Pair(
        "k = below(p)",
        "k = find(p < 0.1);",
        "p[m,1] in 0..1",
        [lambda p: np.flatnonzero(p < 0.1) + 1],
        [("0-based", lambda p: np.flatnonzero(p < 0.1))],
    ),
    Pair(
        "v = quarter_turn(r)",
        "v = r * [cos(pi / 2); sin(pi / 2)];",
        "r",
        [lambda r: [0, r]],
    ),
    Pair(
        "c = centred_sum(x)",
        "c = sum(x - mean(x));",
        "x[m,1]",
        [lambda x: np.sum(x[::-1] - x.mean())],
    ),
]
