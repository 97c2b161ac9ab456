"""Main guards, plotting calls, MATLAB-only features and string text, graded end to end."""

import pytest

from tests.grading.solutions import (
    COST,
    PY_COST,
    STEP,
    define,
    notebook,
    octave,
    octave_descent,
    python,
)

NAME = "computeCost"
WRONG_COST = "J = sum((X * theta - y) .^ 2);"
SQUARES = "(X * theta - y) .^ 2"
SCALED_COST = "import numpy as np\n" + define(NAME, f"{PY_COST} * SCALE")
PYPLOT = "import matplotlib.pyplot as plt\n"

MAIN_GUARDS = [
    "__name__ == '__main__'",
    "'__main__' == __name__",
    "__name__ in ('__main__',)",
    "not __name__ != '__main__'",
    "__name__ == '__main__' and len('a')",
    "__name__.endswith('main__')",
]
PYTHON_PLOTS = {
    "nested unpacking": "f, ((a, b, c), (d, e, g)) = plt.subplots(2, 3)\n"
    "f, (a, *b) = plt.subplots(3)",
    "unknown lengths": "line, = plt.plot(y)\nn, bins, bars = plt.hist(y)\n"
    "a, *b, c, d = plt.gcf().axes",
    "figure method": "a, b, c = plt.figure().subplots(1, 3)\na.twinx().plot(y)",
    "grid": "f, axes = plt.subplots(ncols=X.shape[1])\nfor j, a in enumerate(axes.flat): X[:, j]\n"
    "axes[5].plot(y); np.ravel(axes)[0].grid(); axes.reshape(-1, 1)[1, 0].plot(y)",
    "single axes": "f, a = plt.subplots()\na.fill(y, y); a.spines['top'].set_visible(False)\n"
    "for j, b in enumerate(np.atleast_1d(a)): y[:, j]",
    "return values": "low, high = plt.ylim()\nx = np.linspace(low, high * 1.1)\n"
    "plt.text(max(low, 0), -high, f'{high:.2f} %d' % low); plt.plot(x, theta[0] + theta[1] * x)\n"
    "np.array(plt.gca().get_xlim())[1]; len(plt.gca().lines); round(high, 2)\n"
    "if not plt.fignum_exists(1): return 0",
    "mplot3d": "from mpl_toolkits.mplot3d import Axes3D\nfrom matplotlib import cm\n"
    "Axes3D(plt.figure()).plot_surface(X, X, X, cmap=cm.jet)\nclass A(plt.Axes): pass\nA(1).draw()",
    "seaborn": "import seaborn as sns\nwith sns.axes_style('dark'): sns.lineplot(y).set(title='a')",
    "colormap": "colors = iter(plt.cm.rainbow(np.linspace(0, 1, len(y))))\n"
    "for value in y: plt.plot(value, c=next(colors))\n"
    "red, green, blue, opacity = plt.get_cmap('jet')(range(5)).T",
    "sleep": "import time\nfrom time import sleep\nplt.plot(y); sleep(60); time.sleep(0.2)\n"
    "time.perf_counter()",
    "pandas": "import pandas as pd\nt = pd.DataFrame(X)\nt.plot.scatter(x='a', y='b').grid()\n"
    "t[0].plot(kind='line'); t.hist(); pd.plotting.scatter_matrix(t)",
}
OCTAVE_PLOTS = {
    "drawing": "figure; hist(y); contourf(X); errorbar(y, y); xticks(1:2); shading interp",
    "matlab only": "tiledlayout(1, 2); nexttile; histogram(y); "
    "yline(0, LineWidth=2); sgtitle('a');",
    "properties": "h = plot(X); h(2).LineWidth = 2; "
    "ax = gca; ax.XLabel.String = 'a'; w = ax.XLim(2);",
    "handles": "h = plot(X); set(h(2), 'Color', 'r'); delete(h); if ~ishandle(h), return; end",
    "limits": "bounds = ylim; text(0, bounds(2), 'a'); p = get(gcf, 'Position'); p(3);",
    "pauses": "plot(y); pause(60); pause; pause(Inf); pause on",
    "fitted lines": "f = figure; scatter(y, y); lsline; refline(1, 0); uiwait(f);",
    "frames": "F = getframe(gcf); [A, map] = rgb2ind(frame2im(F)); imwrite(A, map, 'a.gif');",
    "handles in containers": "for k = 1:2, h{k} = plot(y); end; h{1}.Color = 'r';\n"
    "s.line = plot(y); s.line.Color = 'r'; copy = s.line; copy.Marker = 'x';",
    "statement forms": "h = plot(y, ... a comment\n y); hold on\n"
    "if (numel(y) > 1) h.Color = [1 0\n0 1]; else h.Color = 'r' end\n"
    "for (k = 1:numel(h)) h(k).LineWidth += 1; end\nswitch 1, case 1, h.Tag = 'a;b'; end",
    "column outside the case": "plot(X(:, 30), y);",
    "hist counts": "counts = hist(y); assert(sum(counts) == numel(y));",
}
# Each one computes the cost with variables that could be taken for plotting functions or handles.
OCTAVE_VARIABLES = {
    "variable named line": "line = X * theta; e = line - y; J = sum(e(:) .^ 2) / 2 / numel(y);",
    "variable named alpha": "alpha = 0.5; A = alpha * (X * theta - y) .^ 2; J = mean(A(:, 1));",
    "struct and handle": f"{COST} p.cost = J; J = p.cost; clear p; p = plot(y);",
}
PLOT_ERRORS = {
    "property as a factor": octave(NAME, f"h = plot(y); {COST} J = J * h.LineWidth;"),
    "property as a condition": octave(NAME, f"h = plot(y); if h.Visible, end; {COST}"),
    "undefined name in a plot": octave(NAME, f"plot(y, undefined_style); {COST}"),
    "exhausted stub": python(
        NAME, f"{PYPLOT}lines = iter(plt.gca().lines)\nfor k in range(3): next(lines)\n{PY_COST}"
    ),
    "index in a plot": python(NAME, f"{PYPLOT}plt.plot(X[:, 30], y)\n{PY_COST}"),
    "index in pylab": python(NAME, f"import pylab\npylab.scatter(X[:, 30], y)\n{PY_COST}"),
}
VALID_MATLAB = {
    "command": f"opengl software; {COST}",
    "call without parentheses": f"started = datetime; {COST}",
    "all": f"J = sum({SQUARES}, 'all') / 2 / numel(y);",
    "option in a variable": f"o = 'omitnan'; J = sum({SQUARES}, o) / 2 / numel(y);",
    "linear": f"min(X, [], 2, 'linear'); {COST}",
    "unnamed error": f'max(X, [], "All"); {COST}',
    "name=value": f"max(X, [], 1, ComparisonMethod='abs'); {COST}",
    "reverse": f"cumsum(y, 'reverse'); {COST}",
    "digits": f"round(y, 2); {COST}",
    "misread dimensions": f"J = sum(({SQUARES})', [1 2]) / 2 / numel(y);",
    "new function": f"anynan(y); {COST}",
    "function handle": f"cellfun(@rmse, {{y}}); {COST}",
    "function name": f"cellfun('rmse', {{y}}); {COST}",
    "feval": f"feval('rmse', y); {COST}",
    "shadowed function": "mse = mse(X * theta - y); J = mse / 2;",
    "string concatenation": f'disp("rows: " + num2str(100)); {COST}',
    "backslash": f'disp("C:\\");\n{COST}',
    "arguments block": f"arguments\nX matlab.lang.A\nend\n{COST}",
}
REAL_MISTAKES = {
    "invalid option": ("J = sum(y, 'rows');", "error"),
    "misplaced option": ("J = max(X, 'all');", "error"),
    "supported option": ("z = zeros(2, 'like', y); J = X * y;", "error"),
    "option in a message": ("disp('all'); J = sum(y, 1, 2);", "error"),
    "syntax in a message": ("disp('** a.-b'); J = (1; % out of memory, see data.txt", "error"),
    "call in a message": ("disp('height(X)'); J = height_;", "error"),
    "unset variable": ("J = alpha * 2;", "error"),
    "unset operand": ("J = 2 * rmse;", "error"),
    "error after a handle": ("h = plot(y); h.Color = 'r'; J = X * y;", "error"),
    "error with a variable named line": ("line = X; plot(y); J = line * y;", "error"),
    "wrong value after a handle": (f"h = plot(y); h.Color = 'r'; {WRONG_COST}", "failed"),
    "explicit error": ("error('no graphics toolkit for data.txt');", "error"),
    "explicit assertion": ("assert(false, 'package a is not installed');", "error"),
    "wrong value and plot": (f"h = plot(y); {WRONG_COST}", "failed"),
    "wrong value and comment": (f"{WRONG_COST} disp('sum(X, [1 2])'); % sum(X, [1 2])", "failed"),
}


def build_python_cost(statements, result=PY_COST):
    return python(NAME, f"{PYPLOT}{statements}\n{result}")


def build_guarded_script(guard):
    return f"{SCALED_COST}if {guard}:\n    SCALE = 2\nelse:\n    SCALE = 1\n"


# For each student: the files, and the expected status.
SUBMISSIONS = {
    **{
        f"guard {index}": ({"a.py": build_guarded_script(guard)}, "passed")
        for index, guard in enumerate(MAIN_GUARDS)
    },
    **{
        f"notebook guard {index}": ({"a.ipynb": notebook(build_guarded_script(guard))}, "failed")
        for index, guard in enumerate([MAIN_GUARDS[1], MAIN_GUARDS[-1]])
    },
    "name set in main block": (
        {"a.py": f"{SCALED_COST}if {MAIN_GUARDS[0]}:\n    SCALE = 1"},
        "review",
    ),
    **{name: (build_python_cost(code), "passed") for name, code in PYTHON_PLOTS.items()},
    "pylab": (
        {
            "a.ipynb": notebook(
                "%pylab inline\n@plt.style.context('ggplot')\n"
                + define(
                    NAME,
                    "f, (a, b, c) = subplots(3); semilogy(y); display(f)\n"
                    "return norm(X @ theta - y) ** 2 / max(2, 0) / len(y)",
                )
            )
        },
        "passed",
    ),
    "stub as a factor": (build_python_cost("", f"{PY_COST} * plt.xlim()[1]"), "review"),
    "stub as a number": (build_python_cost("", f"{PY_COST} * float(plt.xlim()[1])"), "review"),
    "stub as a condition": (build_python_cost("if not plt.gca().lines: return 0"), "review"),
    "stub with flat vectors": (
        build_python_cost("e = X @ theta - y", "return e @ e / 2 / len(y) * len(plt.plot(X))"),
        "review",
    ),
    "python mistake and plot": (build_python_cost("plt.plot(y)", "return y.sum()"), "failed"),
    "python error and plot": (build_python_cost("plt.plot(y)", "return summ(y)"), "error"),
    "python explicit error": (
        python(NAME, "raise TypeError('deprecated alias in data.txt')") | {"data.txt": "1"},
        "error",
    ),
    **{name: (octave(NAME, f"{code}\n{COST}"), "passed") for name, code in OCTAVE_PLOTS.items()},
    **{
        name + suffix: (octave(NAME, f"{code}\n{plot}"), "passed")
        for name, code in OCTAVE_VARIABLES.items()
        for suffix, plot in [("", "plot(y);"), (", rewritten", "h = plot(y); h.Color = 'r';")]
    },
    **{name: (files, "review") for name, files in PLOT_ERRORS.items()},
    "handle from a helper": (
        octave(NAME, f"h = draw(y); h.Color = 'r'; {COST}")
        | {"draw.m": "function h = draw(y)\nh = plot(y);\nend"},
        "passed",
    ),
    "plotting import in main block": (
        {
            "a.py": "import numpy as np\n"
            + define(NAME, f"plt.plot(y)\n{PY_COST}")
            + f"if {MAIN_GUARDS[0]}:\n    {PYPLOT}"
        },
        "passed",
    ),
    "seaborn star import": (
        {
            "a.py": "import numpy as np\nfrom seaborn import *\n"
            + define(NAME, f"lineplot(y)\n{PY_COST}")
        },
        "passed",
    ),
    "python error on a plot's line": (build_python_cost("", "plt.plot(y); return y[99]"), "error"),
    "handle as a number": (octave(NAME, f"{COST} J = J * figure();"), "review"),
    **{name: (octave(NAME, code), "review") for name, code in VALID_MATLAB.items()},
    **{
        name: (octave(NAME, code) | {"data.txt": "1"}, status)
        for name, (code, status) in REAL_MISTAKES.items()
    },
}


@pytest.fixture(scope="module")
def results(grade):
    students = {student: files for student, (files, _) in SUBMISSIONS.items()}
    return grade(students, "--only", NAME)


@pytest.mark.parametrize("student", SUBMISSIONS)
def test_submission_has_expected_status(results, student):
    result = results[student][NAME]
    assert result["status"] == SUBMISSIONS[student][1], (result["cause"], result["detail"])
    assert "grader itself" not in (result["cause"] or "")


@pytest.mark.parametrize("student", VALID_MATLAB)
def test_valid_matlab_is_reported_as_missing_octave_feature(results, student):
    assert "this Octave lacks" in results[student][NAME]["cause"]


def test_wrong_helper_is_stubbed_despite_plot_handle_access(grade):
    loop = f"{STEP} J_history(k) = computeCost(X, y, theta);"
    files = octave(NAME, WRONG_COST) | octave_descent(loop, after="h = plot(y); h.Color = 'r';")
    result = grade({"a": files}, "--only", NAME, "gradientDescent")["a"]["gradientDescent"]
    assert (result["status"], result["excused_for"]) == ("passed", [NAME])


def test_explicit_error_keeps_its_type_and_message(results):
    assert results["explicit error"][NAME]["detail"] == "no graphics toolkit for data.txt"
    assert results["python explicit error"][NAME]["detail"] == (
        "TypeError: deprecated alias in data.txt (computeCost.py, line 3)"
    )
