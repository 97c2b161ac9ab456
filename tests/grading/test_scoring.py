"""No undeserved zero and no undeserved pass: one class holds every habit and mistake."""

import re

import pytest

from octave_port.grading import limits
from tests.grading.solutions import (
    CORRECT_FILES,
    COST,
    PY_COST,
    PY_STEP,
    STEP,
    define,
    live_script,
    notebook,
    octave,
    octave_descent,
    python,
    write_files,
    zipped,
)

C, CM, G, GM = "computeCost", "computeCostMulti", "gradientDescent", "gradientDescentMulti"
F, N = "featureNormalize", "normalEqn"
RECORD = f"{COST} J_history(k) = J;"
CALL = "J_history(k) = computeCost(X, y, theta);"
STOP_IF_CONVERGED = "if k > 1 && abs(J_history(k) - J_history(k - 1)) < {}, break; end"
STATS = "mu = mean(X); sigma = std(X);"
NP = "import numpy as np\n"
WRONG_COST = octave(C, "J = sum((X * theta - y) .^ 2);")


def py_descent(step=PY_STEP, cost="computeCost(X, y, theta)", name=G):
    loop = f"for _ in range(num_iters):\n    {step}\n    history.append({cost})"
    return define(name, f"history = []\n{loop}\nreturn theta, history")


PY_CAPPED_DESCENT = py_descent(cost=f"{CM}(X, y, theta)", name=GM).replace(
    "range(num_iters)", "range(min(num_iters, 10))"
)

# Each student: their files, and the functions that have to pass.
PASSING = {
    "other methods": (
        octave(N, "theta = X \\ y;")
        | octave(C, "J = sum((theta(1) + theta(2) * X(:, 2) - y) .^ 2) / 2 / length(X);")
        | octave_descent(f"{STEP} {RECORD}", before=""),
        [N, C, G],
    ),
    "seldom-used functions": (
        octave(N, "theta = qp(0 * X(1, :)', X' * X, -X' * y);")
        | octave(C, f"movmean(y, 2); {COST}"),
        [N, C],
    ),
    "octave habits": (
        {
            "ex1/deep/computeCost.m": b"% caf\xe9\r\nfunction J = cost(X, y, theta)\r\n"
            b"X\r\npause;\r\nplot(y); hold on;\r\nJ = half(mean((X * theta - y) .^ 2));\r\n",
            "ex1/deep/half.m": "function r = half(x)\nr = x / 2;\nend\n",
            "ex1/deep/fwrite.m": "function fwrite(varargin)\nerror('shadowed');\nend\n",
            "ex1/ex1.m": "load nothing.txt\n",
            "ex1/normal_eqn.m": "function t = normal_eqn(X, y)\nt = inv(X' * X) * X' * y;\nend\n",
            "ex1/computeCostMulti.m.txt": CORRECT_FILES["computeCostMulti.m"],
        },
        [C, N, CM],
    ),
    "one script": (
        {"all.m": f"clear;\n{CORRECT_FILES[f'{C}.m']}{CORRECT_FILES[f'{G}.m']}\nload no.txt\n"},
        [C, G],
    ),
    "octave notebook": (
        {"a.ipynb": notebook("x = 1;", CORRECT_FILES[f"{N}.m"], language="octave")},
        [N],
    ),
    "zip in zip": (
        {"a.zip": zipped({"b.zip": zipped({f"x/{N}.m": CORRECT_FILES[f"{N}.m"]})})},
        [N],
    ),
    "copies": ({f"a/{C}.m": CORRECT_FILES[f"{C}.m"], f"b/{C}.m": octave(C, COST)[f"{C}.m"]}, [C]),
    "old draft": (octave(C, COST) | {"computeCost_old.m": WRONG_COST[f"{C}.m"]}, [C]),
    "live scripts": (
        {
            f"{C}.mlx": live_script(WRONG_COST[f"{C}.m"]),
            "a.mlx": live_script(CORRECT_FILES[f"{N}.m"]),
        }
        | octave(C, f"pause(1); {COST}"),
        [C, N],
    ),
    "defaults from data": (
        {
            "a.ipynb": notebook(
                "%run -i cost.py\nstart = np.zeros(np.loadtxt('data.txt').shape[1])",
                py_descent().replace(
                    "theta, alpha, num_iters", "theta=start, alpha=1, num_iters=9"
                ),
            ),
            "cost.py": NP + define(C, PY_COST),
        },
        [G],
    ),
    "flat": (
        {"a.py": NP + define(C, "e = X @ theta - y\nreturn e @ e / 2 / len(y)") + py_descent()},
        [C, G],
    ),
    "np.matrix": (python(C, "e = X * theta - y\nreturn e.T * e / (2 * len(y))"), [C]),
    "theta as a row": (
        {
            "a.py": NP
            + define(C, "return np.sum(np.power(X * theta.T - y, 2)) / (2 * len(X))")
            + py_descent("theta = theta - alpha / len(X) * (X * theta.T - y).T * X")
        },
        [C, G],
    ),
    "older numpy": (
        python(C, "e = np.mat(X) * np.mat(theta) - y[:, :1]\nreturn float(e.T * e) / 2 / len(y)")
        | python(
            CM, "J = np.zeros(1)\ne = X @ theta - y[:, :1]\nJ[0] += e.T @ e\nreturn J / 2 / len(y)"
        ),
        [C, CM],
    ),
    "modules": (
        {
            "ex1/cost.py": "from numpy import *\nHALF = 0.5\ndata = loadtxt('no.txt')\n"
            "def compute_cost(X, y, t):\n    return HALF * mean(square(X @ t - y))\ninput()\n",
            "ex1/descent.py": "import not_installed, matplotlib.pyplot as plt\nimport ex1.cost\n"
            + py_descent(f"{PY_STEP}; plt.plot(theta)", "ex1.cost.compute_cost(X, y, theta)")
            + "print 'Python 2'\nwhile True: pass\n",
        },
        [C, G],
    ),
    "typed, with scipy": (
        {
            "a.py": "from __future__ import annotations\nfrom scipy import linalg\n"
            "def normalEqn(X: Matrix, y: Vector) -> Vector:\n    return linalg.lstsq(X, y)[0]"
        },
        [N],
    ),
    "notebook": (
        {
            "a.ipynb": notebook(
                "!pip install x\n%matplotlib inline\nimport utils\nimport numpy as np",
                "grader = utils.Grader()\nm = 97",
                define(C, "return 0"),
                "%%time\n" + define(C, PY_COST),
                "this is not Python",
                "computeCostMulti = computeCost\ngrader.grade()",
            ),
            ".ipynb_checkpoints/a.ipynb": notebook(define(C, "return 1")),
        },
        [C, CM],
    ),
}

# Each student: their files, then for each function its status, points and words of its cause.
EXPECTED_RESULTS = {
    "hard-coded": (
        octave(CM, "J = sum((X(:, 1:2) * theta(1:2) - y) .^ 2) / 2 / length(y);")
        | octave(F, f"{STATS} X_norm = [X(:, 1) - mu(1), X(:, 2) - mu(2)] ./ sigma(1:2);"),
        {CM: ("failed", 0, "hard-coded"), F: ("failed", 4, "hard-coded")},
    ),
    "history 1": (
        octave_descent(f"{RECORD} {STEP}") | octave_descent(STEP, after=RECORD, name=GM),
        {G: ("failed", 7, "before the update"), GM: ("failed", 7, "only after the loop")},
    ),
    "history 2": (
        octave_descent(f"{STEP} {COST} J_history(k + 1) = J;", before=f"{COST} J_history = J;")
        | octave_descent(STEP, name=GM),
        {G: ("failed", 7, "one entry too long"), GM: ("failed", 7, "never recorded")},
    ),
    "history 3": (
        octave_descent(STEP, before="")
        | python(GM, f"for _ in range(num_iters): {PY_STEP}\nreturn theta"),
        {G: ("failed", 7, "J_history is never returned"), GM: ("failed", 7, "never returned")},
    ),
    "sequential": (
        octave_descent(
            "for j = 1:2, theta(j) -= alpha * mean((X * theta - y) .* X(:, j)); end\n" + RECORD
        )
        | octave(F, f"{STATS} X_norm = X ./ sigma;")
        | octave(C, "J = (X * theta - y) .^ 2 / (2 * length(y));")
        | octave(N, "theta = (X \\ y)';"),
        {
            G: ("failed", 0, "one coordinate at a time"),
            F: ("failed", 4, "mean is not subtracted"),
            C: ("failed", 0, "left as a vector"),
            N: ("failed", 0, "transpose"),
        },
    ),
    "population": (
        python(F, "return (X - X.mean(0)) / X.std(0), X.mean(0), X.std(0)")
        | python(N, "return np.linalg.solve(X.T @ X + 1e-4 * np.eye(X.shape[1]), X.T @ y)")
        | python(C, "J = np.mean((X @ theta - y) ** 2) / 2 + X.size - X.size"),
        {
            F: ("failed", 2, "population"),
            N: ("failed", 0, "theta"),
            C: ("failed", 0, "never returned"),
        },
    ),
    "full mu": (
        octave(F, f"{STATS} mu = repmat(mu, rows(X), 1); X_norm = (X - mu) ./ sigma;"),
        {F: ("failed", 8, "mu is returned as a full matrix")},
    ),
    "rows": (
        octave(F, "mu = mean(X, 2); sigma = std(X, 0, 2); X_norm = (X - mu) ./ sigma;"),
        {F: ("failed", 0, "rows instead of the columns")},
    ),
    "stubs": (
        octave(C, "J = 0;")
        | octave_descent(CALL)
        | octave(CM, "J = computeCost(X, y, theta);")
        | octave(F, "X_norm = X; mu = zeros(1, columns(X)); sigma = mu;")
        | python(N, "pass")
        | python(GM, "raise NotImplementedError"),
        dict.fromkeys([C, G, CM, F, N, GM], ("failed", 0, "unfinished")),
    ),
    "wrong helper": (
        WRONG_COST
        | octave_descent(f"{STEP} {CALL}")
        | octave(CM, "J = computeCost(X, y, theta);")
        | octave_descent(f"{CALL} {STEP}", name=GM),
        {
            C: ("failed", 0, "not divided"),
            G: ("passed", 10, ""),
            CM: ("failed", 0, "not divided"),
            GM: ("failed", 7, "before the update"),
        },
    ),
    "forwarding in octave": (
        octave(CM, "J = sum((X * theta - y) .^ 2);")
        | octave(C, f"A = X / 2; half = {CM}(A, y / 2, theta(:)); J = 4 * half;")
        | octave_descent(f"J_history(k) = {CM}(X, y, theta); {STEP}")
        | octave_descent(f"[theta, J_history(k)] = {G}(X, y, theta, alpha, 1);", name=GM),
        {
            **dict.fromkeys([C, CM], ("failed", 0, "not divided")),
            **dict.fromkeys([G, GM], ("failed", 7, "before the update")),
        },
    ),
    "forwarding in python": (
        {
            "a.py": define(C, "return X[0, 0] + 1")
            + f"{CM} = {C}\n"
            + py_descent()
            + define(GM, f"t, J = {G}(X, y, theta, alpha, num_iters)\nreturn t.ravel(), J")
        },
        {
            **dict.fromkeys([C, CM], ("failed", 0, "")),
            **dict.fromkeys([G, GM], ("passed", 10, "")),
        },
    ),
    "iteration cap": (
        octave_descent(f"{STEP} {RECORD} if k == 400, break; end")
        | {"a.py": NP + define(CM, PY_COST) + PY_CAPPED_DESCENT},
        dict.fromkeys([G, GM], ("failed", 0, "stops early")),
    ),
    "convergence test": (
        octave_descent(f"{STEP} {RECORD} {STOP_IF_CONVERGED.format(1e-6)}")
        | octave_descent(f"{STEP} {RECORD} {STOP_IF_CONVERGED.format(0.1)}", name=GM),
        {G: ("passed", 10, ""), GM: ("failed", 0, "stops early")},
    ),
    "convergence test on a wrong helper": (
        WRONG_COST | octave_descent(f"{STEP} {CALL} {STOP_IF_CONVERGED.format(1e-9)}"),
        {G: ("passed", 10, "")},
    ),
    "broken helper": (
        octave(C, "J = (1;")
        | octave_descent(f"{STEP} {CALL}")
        | {f"{GM}.m": CORRECT_FILES[f"{GM}.m"]},
        {
            C: ("error", 0, "syntax"),
            G: ("passed", 10, ""),
            CM: ("missing", 0, ""),
            GM: ("passed", 10, ""),
        },
    ),
    "wrong helper, no history": (
        WRONG_COST | octave_descent(f"{STEP} J = computeCost(X, y, theta);", before=""),
        {G: ("failed", 7, "never returned")},
    ),
    "wrong python helper": (
        python(C, "return np.ones((1, 1))")
        | {
            "g.py": "from computeCost import computeCost\n"
            + py_descent(cost="computeCost(X, y, theta=theta)[0, 0]")
            + py_descent(cost="computeCost(X, y, 2 * theta)", name=GM)
        },
        {C: ("failed", 0, ""), G: ("passed", 10, ""), GM: ("failed", 7, "J_history")},
    ),
    "borrowing": (
        octave_descent("theta += 1;")
        | octave(C, "[~, J] = gradientDescent(X, y, theta, 0, 1);")
        | octave(N, "theta = gradientDescentMulti(X, y, 0 * X(1, :)', 0.3, 3000);"),
        {C: ("failed", 0, ""), N: ("error", 0, "name")},
    ),
    "two mistakes": (
        python(F, "s = X.std(0, dtype=np.float32)\nreturn (X - X.mean(0)) / s, 0 * s, s")
        | octave_descent(f"{STEP} {RECORD}", before="theta = [0; 0];"),
        {F: ("failed", 0, "population"), G: ("failed", 0, "starts from zeros")},
    ),
    "the script's own": (
        {
            "a.py": "m = len(open('data.txt').read())\n"
            + define(C, "return sum((X @ theta - y) ** 2) / 2 / m")
            + define(F, "return X.values")
            + "def computeCostMulti(t, X, y): return X @ t",
            "normalEqn.txt": CORRECT_FILES[f"{N}.m"],
        },
        {
            C: ("review", 0, "sets from its data"),
            F: ("review", 0, "pandas"),
            CM: ("review", 0, "another order"),
            N: ("review", 0, "another name"),
        },
    ),
    "circular": (
        {"a.py": define(C, f"return {CM}(X, y, theta)") + define(CM, f"return {C}(X, y, theta)")},
        dict.fromkeys([C, CM], ("error", 0, "calls itself")),
    ),
    "errors": (
        octave(C, "J = summ(X);")
        | octave(N, "theta = X * y;")
        | python(CM, "return X @ theta / m")
        | python(F, "return (X"),
        {
            C: ("error", 0, "name"),
            N: ("error", 0, "sizes do not fit"),
            CM: ("error", 0, "name"),
            F: ("error", 0, "syntax"),
        },
    ),
    "not ours to judge": (
        octave(N, "theta = fitlm(X, y);")
        | octave(C, "J = sumsqr(X * theta - y) / 2 / length(y);")
        | python(CM, f"print 'cost'\n{PY_COST}")
        | {"f.py": "from not_installed import scale\n" + define(F, "return scale(X)")}
        | octave_descent(f"load('data.txt'); {STEP} {RECORD}")
        | {
            "data.txt": "1",
            "g.py": "def gradientDescentMulti(theta, X, y, alpha, num_iters):\n return X @ theta",
        },
        {
            N: ("review", 0, "this Octave lacks"),
            C: ("review", 0, "this Octave lacks"),
            CM: ("review", 0, "Python 2"),
            F: ("review", 0, "module"),
            G: ("review", 0, "data files"),
            GM: ("review", 0, "another order"),
        },
    ),
    "two versions": (
        {f"a/{C}.m": CORRECT_FILES[f"{C}.m"], f"b/{C}.m": WRONG_COST[f"{C}.m"]}
        | {"n.ipynb": notebook(NP + define(CM, PY_COST), define(CM, "return 1"))}
        | {"n.py": "def normalEquation(X, y): pass"},
        {
            C: ("review", 0, "versions"),
            CM: ("review", 0, "versions"),
            N: ("review", 0, "another name"),
        },
    ),
    "other forms": (
        {
            "a.m": "normalEqn = @(X, y) X \\ y;\n%{\n%{\n%}\nfunction featureNormalize\n%}\n",
            "a.ipynb": notebook(
                " def h(X, t): return X @ t",
                define(C, "return ((h(X, theta) - y) ** 2).mean() / 2"),
                "def h(t): return t",
            ),
        },
        {N: ("review", 0, "another form"), F: ("missing", 0, ""), C: ("review", 0, "versions")},
    ),
    "too long": (
        {"a.py": define(C, PY_COST) + "#" * limits.MAX_PARSED_PYTHON_BYTES}
        | octave(N, "".join(f"f{n};" for n in range(600)))
        | {"f.m": "1;\n" + "".join(f"function f{n}\nend\n" for n in range(600))},
        dict.fromkeys([C, N], ("review", 0, "could not be read")),
    ),
    "unreadable": ({"work.zip": "not a zip"}, {C: ("review", 0, "could not be read")}),
    "empty": ({}, dict.fromkeys([C, G, CM, GM, F, N], ("missing", 0, "not handed in"))),
}
OTHERS = {
    "in place": python(F, "mu, s = X.mean(0), X.std(0, ddof=1)\nX -= mu\nX /= s\nreturn X, mu, s"),
    "old operators": octave(C, "J = sum((X * theta - y) .** 2) / (2 * length(y));")
    | octave(CM, "h1 = X * theta; J = sum((h1.-y) .^ 2) / (2 * length(y));"),
}


@pytest.fixture(scope="module")
def results(grade):
    return grade(
        {name: files for name, (files, _) in (PASSING | EXPECTED_RESULTS).items()} | OTHERS
    )


@pytest.mark.parametrize("student", PASSING)
def test_correct_submission_passes_without_stubs(results, student):
    found = {n: f for n, f in results[student].items() if n in PASSING[student][1]}
    verdicts = {
        n: (f["status"], f["score"], f["excused_for"], f["detail"]) for n, f in found.items()
    }
    assert verdicts == dict.fromkeys(PASSING[student][1], ("passed", 10, [], None))


@pytest.mark.parametrize(
    ("student", "function"),
    [(s, f) for s, (_, expected) in EXPECTED_RESULTS.items() for f in expected],
)
def test_status_points_and_cause(results, student, function):
    status, score, cause_text = EXPECTED_RESULTS[student][1][function]
    result = results[student][function]
    assert (result["status"], result["score"]) == (status, score), result
    assert cause_text in (result["cause"] or "")
    if status == "failed":
        assert result["example"]["inputs"]
        assert any(output["expected"] != output["got"] for output in result["example"]["outputs"])


def test_result_names_stubbed_helper(results):
    assert results["wrong helper"][G]["excused_for"] == [C]


def test_forwarding_function_is_not_excused(results):
    result = results["wrong helper"][CM]
    assert (result["excused_for"], C in result["remarks"][0]) == ([], True)


def test_forwarding_with_other_arguments_is_charged_but_composition_is_excused(grade, tmp_path):
    references = {
        "scale": ("x[m,1], k", "x * k"),
        "twice": ("x[m,1]", "2 * x"),
        "times": ("k, x[1,m]", "k * x"),
        "shifted": ("x[m,1], k", "scale(x + 1, k)"),
        "offset": ("x[m,1], k", "x * k + 1"),
    }
    bodies = {
        "scale": "x + k",
        "twice": "scale(x, 2)",
        "times": "scale(x', k)'",
        "shifted": "scale(x + 1, k)",
        "offset": "scale(x, k) + 1",
    }
    files = {"a.toml": ""}
    for name, (inputs, expression) in references.items():
        parameters = re.sub(r"\[.*?\]", "", inputs)
        signature = f"function y = {name}({parameters})"
        files["a.toml"] += f'[[function]]\nreference = "{name}.m"\ninputs = "{inputs}"\n'
        files[f"{name}.m"] = f"{signature}\ny = {expression};\nend\n"
        files[f"class/a/{name}.m"] = f"{signature}\ny = {bodies[name]};\nend\n"
    write_files(tmp_path, files)
    result = grade(tmp_path / "class", "--assignment", tmp_path / "a.toml")["a"]
    scores = {name: function["score"] for name, function in result.items()}
    assert scores == {"scale": 0, "twice": 0, "times": 0, "shifted": 10, "offset": 10}


def test_mutated_input_gets_remark_and_passes(results):
    result = results["in place"][F]
    assert result["status"] == "passed"
    assert "changes its input X" in result["remarks"][0]


def test_removed_octave_operators_go_to_review(results, octave):
    has_them = int(octave.version.partition(".")[0]) < 9
    statuses = {results["old operators"][name]["status"] for name in (C, CM)}
    assert statuses == {"passed" if has_them else "review"}


def test_second_known_bug_is_in_remarks(results):
    assert "mu is left at zero" in results["two mistakes"][F]["remarks"][0]


def test_earlier_upload_is_superseded(grade, tmp_path):
    files = {
        "a_7_1_part-1.py": NP + define(C, "return 1") + define(N, "return np.linalg.pinv(X) @ y"),
        "a_7_2_part-2.py": NP + define(C, PY_COST),
    }
    result = grade(write_files(tmp_path, files), "--only", C, N)["a_7"]
    assert [function["status"] for function in result.values()] == ["passed", "passed"]


def test_only_option_stubs_unscored_helper_unless_equivalent(grade):
    files = octave_descent(f"{STEP} {CALL}") | octave(CM, "J = computeCost(X, y, theta);")
    result = grade({"a": files}, "--only", "gradient_descent", CM)["a"]
    assert {name: f["status"] for name, f in result.items()} == {G: "passed", CM: "error"}


def test_missing_module_result_is_not_reused(grade, create_output_directory, tmp_path, monkeypatch):
    out, submissions = create_output_directory(), {"a": python(C, f"import added_later\n{PY_COST}")}
    assert grade(submissions, "--only", C, "--trusted", out=out)["a"][C]["status"] == "review"
    monkeypatch.setenv("PYTHONPATH", str(write_files(tmp_path, {"added_later.py": ""})))
    assert grade(submissions, "--only", C, "--trusted", out=out)["a"][C]["status"] == "passed"


def test_grader_failure_goes_to_review_and_is_not_reused(
    grade, create_output_directory, monkeypatch
):
    out, submissions = create_output_directory(), {"a": octave(C, COST)}
    with monkeypatch.context() as patch:
        patch.setattr("octave_port.grading.scoring.build_function_result", lambda *_: 1 / 0)
        assert grade(submissions, "--only", C, out=out)["a"][C]["status"] == "review"
    assert grade(submissions, "--only", C, out=out)["a"][C]["status"] == "passed"
