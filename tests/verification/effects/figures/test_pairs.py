"""Plots in real Octave against ports in real Matplotlib. All of them run in one batch on each side.

Each row has a reference, and ports with the worst status that they must get: EQUAL allows notes,
CLEAN does not, and any other text is part of the message of a difference.
"""

from textwrap import indent

import numpy as np
import pytest

from octave_port.execution.effects.model import RunOptions
from octave_port.execution.effects.octave.runner import OctaveEffectRunner
from octave_port.execution.effects.python.runner import PythonEffectRunner
from octave_port.execution.python_runner import PythonFunction
from octave_port.syntax.functions import OctaveFunction
from octave_port.verification.effects.figures.comparison import compare_figures
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge

CLEAN, EQUAL, PARTIAL = "clean", "equal", "partial"
OCTAVE_DATA = """x = [0 0.5 1 1.5 2]; y = [3 1 4 1.5 9]; w = [2 7 1 8 2.5]; v = [1 2 4];
[X, Y] = meshgrid(x, v); Z = X.^2 + Y; s = [0 1 1 2 2 2 3 4 4 5 7 10];"""
PYTHON_DATA = """x = np.arange(5) / 2; y = np.array([3, 1, 4, 1.5, 9])
w = np.array([2, 7, 1, 8, 2.5])
v = np.array([1.0, 2, 4]); X, Y = np.meshgrid(x, v); Z = X**2 + Y
s = np.array([0, 1, 1, 2, 2, 2, 3, 4, 4, 5, 7, 10.0])"""
AXES_3D = "a = plt.figure().add_subplot(projection='3d'); "
ROWS = {
    "plot(x, y, 'r--', 'LineWidth', 2)": {
        "plt.plot(x, y)": CLEAN,
        "plt.plot(x, y); plt.axhline(0)": EQUAL,
        "import pandas; pandas.Series(y, x).plot()": CLEAN,
        "line, = plt.plot([], []); line.set_data(x, y)": CLEAN,
        "plt.plot(x, w)": "y(1) is 3 in Octave and 2 in the port",
        "plt.plot(y)": "x(2) is 0.5 in Octave and 1 in the port",
        "plt.plot(y, x)": "y(1) is 3",
        "plt.plot(x[:-1], y[:-1])": "y has length 5 in Octave and 4 in the port",
        "plt.semilogy(x, y)": "y axis is linear in Octave and logarithmic in the port",
        "plt.plot(x, y); plt.clf()": "erases it",
        "pass": "does not draw it",
    },
    "plot(y)": {
        "plt.plot(y)": CLEAN,
        "plt.plot(range(1, 6), y)": CLEAN,
        "plt.plot(range(5), y)": EQUAL,
        "plt.plot(x, y)": "x(1) is 1 in Octave and 0 in the port",
    },
    "hist([1 2 2 3 3 3], 1:3)": {
        "plt.hist([1, 2, 2, 3, 3, 3], range(1, 5), align='left')": CLEAN,
        "plt.hist([1, 2, 2, 3, 3, 3], range(1, 4))": "y has length",
    },
    "plot(x, y); hold on; stem(x, y)": {"plt.plot(x, y)": "does not draw it"},
    "plot(1:5, y)": {"plt.plot(y)": EQUAL, "plt.plot(range(5), y)": "x(1) is 1"},
    "plot(x, [y; w])": {
        "plt.plot(x, w); plt.plot(x, y)": CLEAN,
        "plt.plot(x, np.c_[y, w])": CLEAN,
        "plt.plot(x, y); plt.plot(x, y)": "y(1) is 2",
        "plt.plot(x, y); plt.figure(); plt.plot(x, w)": "other axes",
    },
    "plot(Z)": {"plt.plot(Z)": CLEAN, "plt.plot(Z.T)": "y has length 3"},
    "plot(x + i * y, 'o')": {"plt.scatter(x[::-1], y[::-1])": CLEAN},
    "hold on; for k = 1:5, plot(x(k), y(k), '*'); end": {
        "plt.scatter(x, y)": CLEAN,
        "plt.scatter(x, w)": "",
    },
    "plot(x(1:2), y(1:2), '+', x(3:5), y(3:5), 'o')": {
        "plt.scatter(x, y, c=[0, 0, 1, 1, 1])": CLEAN,
        "plt.scatter(x, y, c=[0, 1, 0, 1, 1])": "",
        "plt.plot(x[:3], y[:3], '+', x[3:], y[3:], 'o')": "",
    },
    "scatter(x, y, 20, w, 'filled'); colorbar": {
        "plt.colorbar(plt.scatter(x, y, c=w - 1)); plt.clim(0, 3)": CLEAN,
        "plt.scatter(x, y, c=y)": "c(1)",
    },
    "subplot(2, 1, 1); plot(x, y); title('A'); subplot(212); plot(x, w); title('B')": {
        "plt.plot(x, y); plt.title('A'); plt.show(); plt.plot(x, w); plt.title('$B$')": CLEAN,
        "_, a = plt.subplots(1, 2); a[1].plot(x, w); a[0].plot(x, y)": EQUAL,
        "_, a = plt.subplots(2); a[1].plot(x, y); a[0].plot(x, w); a[1].set_title('A')": EQUAL,
        "_, a = plt.subplots(2); a[0].plot(x, w); a[1].plot(x, y)": "exchanges",
        "plt.plot(x, y, x, w)": "other axes",
    },
    "figure(2); plot(x, y); figure(1); loglog(v, v)": {
        "plt.plot(x, y); plt.figure(); plt.plot(v, v); plt.xscale('log'); plt.yscale('log')": CLEAN,
        "plt.plot(x, y); plt.figure(); plt.semilogy(v, v)": "x axis is logarithmic in Octave",
    },
    "tiledlayout(1, 2); a = nexttile; b = nexttile; plot(b, x, y); semilogy(a, x, y)": {
        "_, a = plt.subplots(1, 2); a[0].semilogy(x, y); a[1].plot(x, y)": CLEAN,
        "_, a = plt.subplots(1, 2); a[1].semilogy(x, y); a[0].plot(x, y)": "logarithmic",
    },
    "yyaxis left; plot(x, y); yyaxis right; plot(x, w)": {
        "plt.plot(x, y); plt.twinx().plot(x, w)": CLEAN,
        "plt.plot(x, w); plt.twinx().plot(x, y)": "exchanges",
    },
    "plotyy(x, y, x, w, @plot, @semilogy);": {"plt.plot(x, y); plt.twinx().semilogy(x, w)": CLEAN},
    "plot(x, y); pause; hold on; plot(x, w)": {
        "plt.plot(x, y); plt.show(); plt.plot(x, y, x, w)": EQUAL,
    },
    "plot(x, y); pause; plot(x, w)": {"plt.plot(x, w)": "does not draw it"},
    "plot(x, y); print('-dpng', 'a.png'); clf; plot(x, w); close": {
        "plt.plot(x, y); plt.savefig('a.png', dpi=10); plt.clf(); plt.plot(x, w)": CLEAN,
        "plt.plot(x, y)": "does not draw it",
    },
    "plot(x, y); plot(x, w)": {
        "plt.plot(x, w)": PARTIAL,
        "plt.plot(x, y); plt.plot(x, w)": CLEAN,
        "plt.plot(x, y + 1); plt.plot(x, w)": "y(1) is 3",
    },
    "h = plot(x, y); for k = 1:3, set(h, 'ydata', k * w); pause(0.1); end": {
        "plt.plot(x, 3 * w)": PARTIAL,
        "for k in (1, 2, 3): plt.clf(); plt.plot(x, k * w); plt.pause(9)": CLEAN,
        "line, = plt.plot(x, y)\n"
        "a = FuncAnimation(plt.gcf(), lambda k: line.set_ydata(k * w), [1, 2, 3])\n"
        "plt.show()": CLEAN,
        "for k in (1, 5, 3): plt.cla(); plt.plot(x, k * w); plt.pause(9)": "y(1) is 4",
        "for k in (1, 2, 3, 4): plt.cla(); plt.plot(x, k * w); plt.pause(9)": "y(1) is 6",
    },
    "h = plot(x, w); h.YData = y; h.YData(2) = h.XData(5); a = gca; a.YScale = 'log';": {
        "plt.semilogy(x, [3, 2, 4, 1.5, 9])": CLEAN,
        "plt.semilogy(x, y)": "y(2) is 2",
    },
    "h = plot(x, [y; w]); delete(h(1)); line(x, x)": {"plt.plot(x, w, x, x)": PARTIAL},
    "plot([0 2], [4 4]); xline(1)": {
        "plt.axhline(4); plt.vlines(1, 0, 5)": CLEAN,
        "plt.axhline(5); plt.axvline(1)": "y(1) is 4",
    },
    "plot3(x, y, w); hold on; scatter3(w, y, x)": {
        AXES_3D + "a.plot(x, y, w); a.scatter(w, y, x)": CLEAN,
        AXES_3D + "a.plot(x, y, w); a.scatter(w, y, -x)": "z(2)",
    },
    "stem(x, y); figure; stairs(x, w)": {
        "plt.stem(x, y); plt.figure(); plt.step(x, w, where='post')": CLEAN,
        "plt.stem(x, y); plt.figure(); plt.stairs(w[:-1], x)": CLEAN,
    },
    "bar([y; w]')": {
        "plt.bar(range(5), y); plt.bar(range(5), w, bottom=y)": "y(1) is 2",
        "plt.bar(np.arange(5) - 0.2, y, 0.4); plt.bar(np.arange(5) + 0.2, w, 0.4)": CLEAN,
        "import pandas; pandas.DataFrame(np.c_[y, w]).plot.bar(legend=False)": CLEAN,
        "plt.bar(np.arange(5) - 0.2, y, 0.4); plt.bar(np.arange(5) + 0.2, -w, 0.4)": "y(1) is 2",
    },
    "bar(x, [y; w]', 'stacked')": {
        "plt.bar(x, y); plt.bar(x, w, bottom=y)": CLEAN,
        "plt.bar(x, y); plt.bar(x, w)": "base(1)",
    },
    "barh(v)": {"plt.barh(list('abc'), v)": CLEAN},
    "hist(s)": {
        "plt.hist(s)": CLEAN,
        "n, e = np.histogram(s); plt.bar(e[:-1], n, np.diff(e), align='edge')": CLEAN,
        "plt.hist(s, 5)": "y has length 10",
        "plt.hist(s, density=True)": "y(1)",
        "plt.hist(2 * s)": "edges",
    },
    "hist(s, 0:2:10)": {
        "plt.hist(s, np.arange(-1, 12, 2))": CLEAN,
        "plt.hist(s, np.arange(0, 11, 2))": "y has length 6",
    },
    "[n, c] = hist(s + 0.1 * (s == 5), 2); bar(c, n)": {"plt.hist(s, 2)": CLEAN},
    "histogram(s, 'Normalization', 'pdf')": {
        "plt.hist(s, 7, density=True)": CLEAN,
        "plt.hist(s, 7)": "y has length",
        "plt.stairs(*np.histogram(s, 5, density=True))": EQUAL,
        "plt.bar([1, 3, 5, 7, 9], np.histogram(s, 5)[0] / 24)": CLEAN,
        "plt.bar([1, 3, 5, 7, 9], np.histogram(s, 5)[0][::-1] / 24)": "do not count",
        "plt.hist(s + 1, density=True)": "samples(1)",
    },
    "area(x, [y; w]')": {
        "plt.stackplot(x, y, w)": CLEAN,
        "plt.fill_between(x, y); plt.fill_between(x, y, y + w)": CLEAN,
    },
    "fill([x fliplr(x)], [y fliplr(w)], 'r')": {
        "plt.fill(np.r_[x, x[::-1]], np.r_[y, w[::-1]])": CLEAN,
        "plt.fill_between(x, y, w)": CLEAN,
        "plt.fill_between(x, y, 2 * w)": "y(",
    },
    "errorbar(x, y, w)": {
        "plt.errorbar(x, y, yerr=w, capsize=3)": CLEAN,
        "plt.errorbar(x, y, yerr=2 * w)": "lower(1)",
        "plt.plot(x, y)": "no lower",
    },
    "polar(x, y)": {"plt.polar(x, y)": CLEAN, "plt.plot(x, y)": "polar in Octave"},
    "pie(v)": {"plt.pie(v)": CLEAN},
    "imagesc(Z); colormap(gray); colorbar": {
        "plt.imshow(Z); plt.colorbar()": CLEAN,
        "plt.pcolormesh(Z[::-1])": CLEAN,
        "plt.imshow(Z.T)": "z is 3x5 in Octave and 5x3 in the port",
        "plt.imshow(Z[::-1])": "z(1,1)",
    },
    "imagesc(x, 1:3, Z); axis xy": {
        "plt.imshow(Z, origin='lower', extent=[0, 2, 1, 3])": CLEAN,
        "plt.imshow(Z[::-1], extent=[0, 2, 1, 3])": CLEAN,
        "plt.imshow(Z, origin='lower', extent=[0, 4, 1, 3])": "x(",
    },
    "pcolor(X, Y, Z)": {
        "plt.pcolormesh(x, v, Z)": CLEAN,
        "plt.pcolor(X, Y, Z[:-1, :-1])": CLEAN,
    },
    "imshow(uint8(cat(3, Z, Z, Z) * 4))": {"plt.imshow(np.dstack([Z, Z, Z]) * 4 / 255)": CLEAN},
    "spy(sparse(Z > 3))": {"plt.spy(Z > 3)": CLEAN, "plt.spy(Z > 2)": "length"},
    "[c, h] = contour(x, v, Z, [2 3]); clabel(c, h)": {
        "plt.clabel(plt.contour(X, Y, Z, [2, 3]))": CLEAN,
        "plt.contourf(X.T, Y.T, Z.T)": EQUAL,
        "plt.contour(X, Y, Z, levels=[2, 4])": "levels(2)",
        "plt.contour(Y, X, Z, [2, 3])": "z is 3x5",
    },
    "surf(x, v, Z)": {
        AXES_3D + "a.plot_surface(X, Y, Z)": CLEAN,
        AXES_3D + "a.plot_wireframe(X, 2 * Y, Z)": "y(1)",
    },
    "quiver(x, v, Z, -Z)": {
        "plt.quiver(X.T, Y.T, Z.T, -Z.T)": CLEAN,
        "plt.quiver(X, Y, Z, Z)": "v(1)",
    },
    "fplot(@(t) sqrt(t) * sin(t), [0 6]); figure; ezplot('x^2', [0 1])": {
        "t = np.arange(0, 6, 0.07); plt.plot(t, t**0.5 * np.sin(t)); plt.figure();"
        " plt.plot(x / 2, x**2 / 4)": CLEAN,
        "t = np.linspace(0, 6); plt.plot(t, t**0.5 * np.sin(t) * 1.001); plt.figure();"
        " plt.plot(x / 2, x**2 / 4)": "y(",
        "t = np.linspace(0, 5); plt.plot(t, t**0.5 * np.sin(t)); plt.figure();"
        " plt.plot(x / 2, x**2 / 4)": "is 6 in Octave and 5 in the port",
    },
    "plot(x, y); hold on; plot(cos(x), sin(x))": {
        "plt.plot(x, y); plt.gca().add_patch(plt.Circle((0, 0), 1))": PARTIAL,
    },
}
PAIRS = [(reference, port) for reference, ports in ROWS.items() for port in ports]


@pytest.fixture(scope="module")
def findings(octave, tmp_path_factory):
    """Return the findings of each of PAIRS."""
    directory = tmp_path_factory.mktemp("figures")
    branches = "".join(f"case {index}\n{code}\n" for index, code in enumerate(ROWS))
    source = f"function draw(index)\n{OCTAVE_DATA}\nswitch index\n{branches}end\nend\n"
    (directory / "draw.m").write_text(source)
    branches = "".join(f"if index == {i}:\n{indent(p, '  ')}\n" for i, (_, p) in enumerate(PAIRS))
    (directory / "port.py").write_text(
        "import matplotlib.pyplot as plt, numpy as np\n"
        "from matplotlib.animation import FuncAnimation\n"
        f"{PYTHON_DATA}\ndef draw(index):\n{indent(branches, '  ')}"
    )
    port = PythonFunction(directory / "port.py", "draw")
    with (
        OctaveEffectRunner(OctaveFunction.from_path(directory / "draw.m"), RunOptions()) as runner,
        PythonEffectRunner(port, RunOptions(), data_directory=None) as port_runner,
    ):
        wait_for_references = runner.start_cases(
            [(np.array([[float(i)]]),) for i in range(len(ROWS))]
        )
        ports = port_runner.run_cases([(np.array([[float(i)]]),) for i in range(len(PAIRS))])
        references = dict(zip(ROWS, wait_for_references(), strict=True))
    return {
        pair: (references[pair[0]], actual, compare_figures(references[pair[0]], actual, Judge()))
        for pair, actual in zip(PAIRS, ports, strict=True)
    }


@pytest.mark.parametrize(("reference", "port"), PAIRS)
def test_port_gets_expected_status(findings, reference, port):
    expected, actual, found = findings[reference, port]
    for effects in (expected, actual):
        assert effects.outcome.status == "returned", effects.outcome.message
    assert not expected.notes
    worst = max(found, key=lambda finding: finding.status)
    expectation = ROWS[reference][port]
    if expectation in (CLEAN, EQUAL):
        assert worst.status <= (Status.AGREES if expectation == CLEAN else Status.NOTE), worst
    elif expectation == PARTIAL:
        assert worst.status is Status.NOT_COMPARED, worst
    else:
        assert worst.status is Status.DIFFERS, worst
        assert expectation in worst.message
        assert worst.reference_location.file == "draw.m"
        assert worst.port_location or "does not draw" in worst.message
