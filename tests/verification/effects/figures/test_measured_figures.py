"""Figures whose data depend on rounding or on invented limits, through a whole check."""

REFERENCE = """
x = linspace(0, 3, 30);
plot(x, x.^2); ax = axis; hold on; plot(ax(1:2), [0 0]); plot([1 1], ylim)
z = 0.3; for k = 1:200, z(k + 1) = 3.9 * z(k) * (1 - z(k)); end
figure; plot(z(150:end)); figure; plot(z(151:end) - z(150:end - 1)); figure; semilogy(z(150:end))
"""
PORT = """
import matplotlib.pyplot as plt, numpy as np
x = np.linspace(0, 3, 30)
plt.plot(x, x**2); plt.plot(plt.xlim(), [0, 0]); plt.axvline({position})
z = [0.3]
for k in range(200): z.append(3.9 * (z[-1] * (1 - z[-1])))
for draw, y in (plt.plot, z[149:]), (plt.plot, np.diff(z[149:])), (plt.semilogy, z[149:]):
    plt.figure(); draw(y)
"""


def test_only_data_that_the_reference_determines_can_differ(octave, write, cli):
    write("lesson.m", REFERENCE)
    write("faithful.py", PORT.format(position=1))
    write("faulty.py", PORT.format(position=2))
    faithful, faulty = (cli("verify", "lesson.m", name) for name in ("faithful.py", "faulty.py"))
    assert faithful.returncode == 0, faithful.stdout
    assert faulty.returncode == 1
    assert "x(1) is 1 in Octave and 2 in the port" in faulty.stdout
