"""How single numbers and whole displays of both languages are read."""

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

from octave_port.execution.drivers.scripts.precision import UNROUNDED_DECIMALS
from octave_port.execution.effects.model import PrintedText
from octave_port.verification.effects.findings import Status
from tests.verification.effects.printed.outputs import (
    compare_outputs,
    count_numbers,
    display,
    get_status,
    printf,
)

PAGES = "b =\n\nans(:,:,1) =\n\n   1   3\n   5   7\n\nans(:,:,2) =\n\n   2   4\n   6   8\n"
SPARSE = (
    "S =\n\nCompressed Column Sparse (rows = 2, cols = 3, nnz = 3 [50%])\n\n"
    "  (2, 1) -> 4\n  (1, 2) -> 1.5000\n  (2, 3) -> 2\n"
)
DENSE = np.array([[0, 1.5, 0], [4, 0, 2]])
BLOCKS = "A =\n\n Columns 1 and 2:\n\n   1   2\n   4   5\n\n Column 3:\n\n   3\n   6\n"
CELL = (
    "c =\n{\n  [1,1] = 7\n  [1,2] = ab2\n  [1,3] =\n\n     1.0000   2.5000\n\n  [1,4] = {}(0x0)\n}"
)


def exact(text):
    return PrintedText(text + "\n", None, min_decimals=UNROUNDED_DECIMALS)


def formatted(text, *literals):
    return PrintedText(text + "\n", None, literals)


@pytest.mark.parametrize(
    ("expected", "actual", "count"),
    [
        (display("x = 3.1416"), "3.141592653589793", 1),
        (display("x = 3.1416"), "3.14", 1),
        (display("x = 3"), "3.0", 1),
        (display("   1.5000   0.0052"), "[1.5     0.00522]", 2),
        (display("x = 0.05"), "0.0523", 1),
        ("x = 0.0052", "0.00522", 1),
        (display("operator *: nonconformant arguments (op1 is 9x1, op2 is 9x1)"), "error", 0),
        (display("index (4,_): out of bound; value 4 out of bound 3"), "error", 0),
        (printf("%d/%d", 3, 10, is_display=True), "3 of 10", 2),
        (display("x = 3.4000"), formatted("3", ".0f"), 1),
        (display("x = 3.0400"), formatted("3.0", "{:.1f}"), 1),
        (display("x = 2.9987"), "3.0", 1),
        (printf("%.2f", 0.125), "0.125", 1),
        (printf("%.2f", 0.375), "0.375", 1),
        (printf("%g", 0.5000001), "0.5000001", 1),
        (printf("%.2g", 1234.0), "1234.0", 1),
        (printf("%g", 1e6), "1000000", 1),
        (display("e = 1.0000e-03"), "0.001", 1),
        (display("   1.0000e-05            0"), "[1.e-05 0.e+00]", 2),
        (display("   1.0000   0.5000"), "[1.  0.5]", 2),
        (display("x1 = 2.5000"), "np.float64(2.5)", 1),
        (display("  1  2"), "array([1, 2], dtype=int32)", 2),
        (display("a = [](0x3)"), "array([], shape=(0, 3), dtype=float64)", 0),
        (display("tf =\n\n  1  0"), "[ True False]", 2),
        (display("tf = 1"), "np.True_", 1),
        (display("   Inf  -Inf   NaN    NA"), "[ inf -inf  nan  nan]", 4),
        (display("z = 1 + 2i"), "(1+2j)", 2),
        (display("z =  0 - 2i"), "-2j", 2),
        (display("z = 3"), "(3+0j)", 1),
        (display("   1.0000 +      0i  -3.5000 - 0.0010i"), "[ 1. +0.j    -3.5-0.001j]", 3),
        (display("y =\n\n  1.0e+03 *\n\n   1.0005   0.0022\n"), "[1000.5     2.24]", 2),
        (display("y =\n\n     2001/2        9/4          0\n"), "[1000.5 2.25 0.]", 3),
        (display("p = 355/113"), "3.141592653589793", 1),
        (display("y =\n\n   1000.50      0.00\n"), "[1.0005e+03 1.0000e-03]", 2),
        (display("I =\n\nDiagonal Matrix\n\n   2   0\n   0   2\n"), str(2 * np.eye(2)), 4),
        (display("t =\n\n  1x2 struct array containing the fields:\n\n    a1\n"), "done", 0),
        (display("f =\n\n@(x) x .^ 2 + 3\n"), "<function <lambda> at 0x7f3a12>", 0),
        (display(CELL), "[7, 'ab2', array([1. , 2.5]), []]", 3),
        (display(BLOCKS), "[[1 2 3]\n [4 5 6]]", 6),
        (display(PAGES), str(np.arange(1, 9).reshape(2, 2, 2)), 8),
        (display(PAGES), ("[[1 3]\n [5 7]]", "[[2 4]\n [6 8]]"), 8),
        (display(SPARSE), str(scipy.sparse.csr_array(DENSE)), 6),
        (display(SPARSE), str(DENSE), 6),
        (display("   0   0\n   1   1\n   5   2"), str(pd.DataFrame([[0, 0], [1, 1], [5, 2]])), 6),
        (display("   1.5000\n   1.0000"), str(pd.Series([1.5, 1.0])), 2),
        (printf("%d", 1234567), formatted("1,234,567", ",d"), 1),
        (printf("%d,%d", 1, 234), "1 234", 2),
        (printf("%.3f", 0.953), formatted("95.3%", ".1%"), 1),
        (printf("loss -$%.2f", 12.5), "loss $-12.50", 1),
        (printf("$%d-$%d", 1, 5), "1 to 5", 2),
        ("101", "0b101", 1),
        (printf("%d-%d", 1, 5), "1 to 5", 2),
        (printf("----%d", 5), "5", 1),
        (printf("%.1f%.1f", 1.5, -2.5), "1.5 -2.5", 2),
        (printf("%.1f x - %.1f", 1.5, 2.5), "1.5 x + -2.5", 2),
        (printf("size %dx%d", 3, 4), "(3, 4)", 2),
        ("02-Sep-1998 10:20:30", "1998-09-02 10:20:30.750000", 2),
    ],
)
def test_equal_numbers_agree(expected, actual, count):
    findings = compare_outputs(expected, actual)
    assert get_status(findings) <= Status.AGREES
    assert count_numbers(findings, Status.IDENTICAL, Status.AGREES) == count


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (display("x = 3.1416"), "3.1417"),
        (display("x = 3.1416"), "3.15"),
        (display("x = 3.4000"), "3"),
        (display("x = 2.7183"), "3"),
        (display("x = 3.0400"), "3.0"),
        (display("x = 3"), "3.4"),
        (display("x = 0"), "0.001"),
        (display("x = 0"), "1e-07"),
        (display("x = 0.031200"), "0.0"),
        (display("x = 3.1200e-03"), exact("0.0")),
        (display("x = 1.6000e-19"), exact("0.0")),
        (display("x = 0.5400"), exact("0.5")),
        (display("x = 1.4000e-05"), "1e-05"),
        (display("   0.5400   0.1235"), "[0.5        0.12345678]"),
        (printf("%g", 0.5), "0.54"),
        ("h = 0.5", "h = 0.54"),
        (printf("%d", 100000), "100001"),
        (printf("%g %g", 1e20, 0.25), "1e20 0.75"),
        (display("x = -3"), "3"),
        (printf("loss -$%.2f", 12.5), "loss $12.50"),
        (printf("x is%d", -3), "x is 3"),
        (printf("f = %s, root %g", "@(x) x", 1.5), "f = @(x) x, root 2.5"),
        (printf("x-value%d", -3), "3"),
        (printf("slope - %d", 3), "slope: -3"),
        (printf("%.1f x - %.1f", 1.5, 2.5), "1.5 x + 2.5"),
        (printf("%.1f%%", 95.3), "0.953%"),
        (printf("Total%d", 3), "Total4"),
        (display("tf = 1"), "False"),
        (display("x = Inf"), "-inf"),
        (display("x = NaN"), "0.0"),
        (display("z = 1 + 2i"), "(1-2j)"),
        (display("z = 3"), "(3+1j)"),
        (display("z = 0"), "2j"),
        (display("p = 1/3"), "0.334"),
        (display("y =\n\n  1.0e+03 *\n\n   1.0005   0.0022\n"), "[1.0005 0.0022]"),
        (display(BLOCKS), "[[1 2 4]\n [5 3 6]]"),
        (display(SPARSE), str(scipy.sparse.csr_array(DENSE[::-1]))),
        (display("   0   5\n   1   6"), str(pd.DataFrame({"a": [7, 8], "b": [5, 6]}))),
        ("02-Sep-1998", "1998-09-03"),
    ],
)
def test_other_numbers_differ(expected, actual):
    assert get_status(compare_outputs(expected, actual)) is Status.DIFFERS


@pytest.mark.parametrize("convert", [np.asarray, pd.Series])
def test_entries_that_the_port_elides_are_not_compared(convert):
    values = np.arange(2000) + 0.5
    expected = (display(" ".join(map(str, values))), "n = 7")
    findings = compare_outputs(expected, (str(convert(values)), "n = 7"))
    assert get_status(findings) is Status.NOT_COMPARED
    assert 1990 <= count_numbers(findings, Status.NOT_COMPARED) <= 1994
    values[-1] = 3
    assert get_status(compare_outputs(expected, (str(convert(values)), "n = 7"))) is Status.DIFFERS


def test_integer_in_place_of_a_fraction_has_a_cause():
    assert "integer" in compare_outputs(display("x = 2.7183"), "2")[0].cause


@pytest.mark.parametrize("text", [BLOCKS, CELL, PAGES, SPARSE, "p = 355/113", "z =  0 - 2i"])
def test_same_text_is_identical(text):
    assert get_status(compare_outputs(display(text), text)) is Status.IDENTICAL
