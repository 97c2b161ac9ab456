"""Give functions of fncbook.py the argument order and the axes of their FNC-matlab originals."""

import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parent / "fncbook.py"))

import fncbook


def transpose_solution(solver):
    """Return `solver` with one row of its solution for each time step."""

    def solve(du_dt, tspan, u0, step_option):
        t, u = solver(du_dt, tspan, u0, step_option)
        return t, u.T

    return solve


eulerivp = eulersys = transpose_solution(fncbook.euler)
ie2 = transpose_solution(fncbook.ie2)
rk4 = transpose_solution(fncbook.rk4)
rk23 = transpose_solution(fncbook.rk23)
ab4 = transpose_solution(fncbook.ab4)
am2 = transpose_solution(fncbook.am2)


def levenberg(f, x1, *tol):
    return fncbook.levenberg(f, x1, *tol).T


def newtonsys(f, x1):
    return fncbook.newtonsys(
        lambda x: np.atleast_1d(f(x)[0]), lambda x: np.atleast_2d(f(x)[1]), x1
    ).T


def bvplin(p, q, r, a, b, ua, ub, n):
    return fncbook.bvplin(p, q, r, [a, b], ua, ub, n)


def bvp(phi, a, b, ga, gb, init):
    return fncbook.bvp(phi, [a, b], ga, gb, init)


def poissonfd(f, g, m, xspan, n, yspan):
    u, x, y = fncbook.poissonfd(f, g, m, xspan, n, yspan)
    return x, y, u
