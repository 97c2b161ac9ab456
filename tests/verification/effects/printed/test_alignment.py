"""Which of the port's numbers are wording, extra, missing or wrong."""

import random

import pandas as pd
import pytest

from octave_port.execution.effects.model import PrintedText
from octave_port.recording.effects.tolerances import (
    EffectTolerances,
    MeasurementLevel,
    VariationCause,
)
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.printed.comparison import list_leaves
from tests.verification.effects.printed.outputs import (
    build_effects,
    compare_outputs,
    count_numbers,
    display,
    get_status,
    printf,
    vary,
)


def print_rows(count, template="%d %.4f", *extra_values):
    return [printf(template, k, 1 / (k + 0.3), *extra_values) for k in range(1, count + 1)]


def join_rows(rows):
    """Return `rows` as one table with a header and the default index of pandas."""
    return "k y\n" + "".join(f"{index}  {row.text}" for index, row in enumerate(rows))


@pytest.mark.parametrize(
    ("expected", "actual"),
    [
        (print_rows(3), join_rows(print_rows(3))),
        (["2 0.5", "4 0.25"], str(pd.DataFrame({"n": [2, 4], "h": [0.5, 0.25]}, index=[1, 2]))),
        ((printf("Part 2"), "n = 2"), "size: 2"),
        (printf("95%% interval for x^2: %.2f", 1.25), printf("interval (x squared) %.2f", 1.25)),
        ((printf("Part 2"), "n = 5"), (printf("Section %d", 2), "n = 5")),
        (printf("Part %d", 2), printf("Section 2")),
        (printf("fit %.1f (true value %d)", 2.9, 3), printf("fit %.1f, true %d", 2.9, 3)),
        (printf("Done in %d steps (%.2f s)", 309, 0.5), printf("%d sweeps in %.2f s", 309, 0.5)),
        ("n = 5", (printf("Step 1 of 2"), "n = 5")),
        ((printf("Part 1"), printf("Part 2"), "n = 5"), (printf("Part 2"), "n = 5")),
        (printf("x(1) = %.1f", 2.5), printf("x[0] = %.1f", 2.5)),
        (display("x1 = 2.5000"), "x0 = 2.5"),
        ((printf("Expected:\n 3.6\n 1.1"), "n = 5"), "n = 5"),
        ((display("   1   5"), display("   5   1")), ("(5,)", "(5,)")),
        ([PrintedText(bit, None) for bit in "101"], "101"),
        (printf("The true value: %d", 4), printf("Exact: %d", 4)),
        ((PrintedText("Enter 1 or 2: 2\n", None, is_prompt=True), "n = 5"), "n = 5"),
        (display("   1   2\n   3   4"), ["[1 2]", "[3 4]"]),
        (print_rows(3), " ".join(chunk.text for chunk in print_rows(3))),
    ],
)
def test_wording_and_layout_may_differ(expected, actual):
    assert get_status(compare_outputs(expected, actual)) <= Status.AGREES


@pytest.mark.parametrize(
    ("expected", "actual", "count"),
    [
        ("count = 3", ("size = 4", "count = 3"), 1),
        ("count = 3", ("count = 3", "size = 4"), 1),
        (display("ans = 3.1416"), ("n = 10", "result: 3.14159"), 1),
        (display("A =\n\n   1   2\n   3   4"), ("size 1 2", "A = [[1 2]\n [3 4]]"), 2),
        (print_rows(5), print_rows(5, "%d %.4f %d", 77), 5),
        (print_rows(5), [printf("%d of %d: %.4f", k, 5, 1 / (k + 0.3)) for k in range(1, 6)], 5),
        (
            "root = 1.4142",
            (["iter 1: 1.5", "iter 2: 1.41421", "iter 3: 1.41421"], "root = 1.41421"),
            6,
        ),
        (display("   1.5000   2.5000   3.5000"), ["0 1.5", "1 2.5", "2 3.5"], 3),
        ((printf("min %d", 4), printf("max %d", 9)), ("data [4 8 9]", "least 4", "most 9"), 3),
        (printf("done"), "took 0.25 s", 1),
        ([printf("%d %d", k, k**2) for k in range(5)], [f"{k} {k**2} {k**3}" for k in range(5)], 5),
    ],
)
def test_extra_numbers_are_a_note(expected, actual, count):
    findings = compare_outputs(expected, actual)
    assert get_status(findings) is Status.NOTE
    assert count_numbers(findings, Status.NOTE) == count


@pytest.mark.parametrize(
    ("expected", "actual", "lines", "text"),
    [
        (
            "count = 3",
            ("count = 4", "size = 3"),
            (1, 1),
            '3 in "count = 3", and the port 4 in "count = 4"',
        ),
        ("count = 3", ("size = 3", "count = 4"), (1, 2), "the port 4"),
        ("count = 3", ("total: 4", "size: 3"), (1, 1), "the port 4"),
        ("3", ("4", "3"), (1, 1), "the port 4"),
        (("3", "3"), ("4", "3"), (1, 1), "the port 4"),
        (("a = 1.2345", "b = 1.2345"), ("first 9.9", "second 1.2345"), (1, 1), "the port 9.9"),
        ("approx = 3.1416", ("approx: 2.9", "exact: 3.1416"), (1, 1), "the port 2.9"),
        ("3.1416", ("3.1011", "3.1416"), (1, 1), "the port 3.1011"),
        ("count = 3", (printf("Part 3"), "total: 4"), (1, 2), "the port 4"),
        ((printf("Part 2"), "n = 2"), (printf("Part %d", 2), "total: 3"), (2, 2), "the port 3"),
        (printf("count = 3"), (printf("count = %d", 4), "n = 3"), (1, 1), "the port 4"),
        (printf("it is true"), printf("it is %s", False), (1, 1), "the port False"),
        (["2", "3", "5"], "2 3 5 7", (1, 1), "array is longer"),
        ("1011" * 8, "1011" * 7 + "1010", (1, 1), "the port 0"),
        (printf("0"), printf("none"), (1, None), "no further number"),
        (("a = 3", "b = 3"), "b = 3", (1, 1), '3 in "a = 3", which the port lacks'),
        (("a = 1", "b = 2", "c = 3"), ("a = 1", "c = 3"), (2, 2), "which the port lacks"),
        (display("   1   2   3"), "[1 5 3]", (1, 1), "the port 5"),
        (display("   1   2   3"), "[1 2 3 4]", (1, 1), "array is longer"),
        (display("   1   2   3"), "1 2 3 4", (1, 1), "array is longer"),
        ((display("   1   2   3"), "n = 3"), ("[1 2 3 4]", "n = 3"), (1, 1), "array is longer"),
        (display("   1   2   3"), "[0 1 2 3]", (1, 1), "the port 0"),
        (display("   1   2   3"), "[1 2]", (1, 1), "which the port lacks"),
        (display("x = 1.2345"), "[1.2345 1.2345]", (1, 1), "array is longer"),
        (print_rows(5), print_rows(6), (1, 1), "loop runs longer"),
        (["1 odd", "2 even"], ["1 odd", "2 even", "3 odd"], (1, 1), "loop runs longer"),
        ((print_rows(5), "x = 2.125"), (print_rows(6), "x = 2.125"), (1, 1), "loop runs longer"),
        (print_rows(5), join_rows(print_rows(6)), (1, 1), "array is longer"),
        (print_rows(5)[1:], join_rows(print_rows(5)), (1, 1), "the port"),
        (print_rows(5)[1:], print_rows(5), (1, 1), "the port 1"),
        (
            (print_rows(5), "x = 2.125"),
            (print_rows(4), "x = 2.125"),
            (1, 2),
            "which the port lacks",
        ),
    ],
)
def test_first_divergence_is_reported(expected, actual, lines, text):
    finding = compare_outputs(expected, actual)[0]
    assert finding.status is Status.DIFFERS
    assert text in finding.message
    locations = finding.reference_location, finding.port_location
    assert tuple(location and location.line for location in locations) == lines


def test_one_wrong_number_is_found_among_repeated_ones():
    generator = random.Random(0)
    for _ in range(300):
        rows = [[generator.randrange(3) for _ in range(2)] for _ in range(5)]
        expected = [printf("a = %d, b = %d", *row) for row in rows]
        extra_values = [generator.randrange(3) for _ in rows]
        template = generator.choice(
            ["a = {0}, c = {2}, b = {1}", "{0} {1}", "{0} {1} {2}", "a: {0} b: {1} n: {2}"]
        )

        def print_port(rows=rows, template=template, extra_values=extra_values):
            return [template.format(*row, x) for row, x in zip(rows, extra_values, strict=True)]

        assert get_status(compare_outputs(expected, print_port())) <= Status.NOTE, print_port()
        row = generator.choice(rows)
        column = generator.randrange(2)
        row[column] = (row[column] + 1) % 3
        assert get_status(compare_outputs(expected, print_port())) is Status.DIFFERS, print_port()


def test_only_a_wrong_value_has_a_count_and_an_error():
    wrong, missing = (compare_outputs("x = 4", actual)[0] for actual in ("x = 5", "none"))
    assert (wrong.count, wrong.relative_error, missing.count) == (1, 0.25, 0)


def test_long_output_is_aggregated():
    findings = compare_outputs(print_rows(5000), print_rows(5000, "%d %.6f %d", 7))
    assert [(f.status, f.count) for f in findings] == [(Status.AGREES, 10000), (Status.NOTE, 5000)]


def test_leaves_keep_their_keys_in_a_longer_loop():
    short, long = (list_leaves(build_effects(print_rows(n), "octave")) for n in (3, 4))
    assert short.keys() == long.keys()
    assert short["printed:lesson.m:1:column 1 of 2"].tolist() == [1, 2, 3]


def create_judge(variations):
    leaves = {f"printed:lesson.m:{key}": variation for key, variation in variations.items()}
    return Judge(None, EffectTolerances(MeasurementLevel.OPERATIONS, leaves))


@pytest.mark.parametrize(
    ("actual", "status"),
    [
        (("took 9.5 s", "count = 3"), Status.NOT_COMPARED),
        ("count = 3", Status.NOT_COMPARED),
        (("took 3 s", "total: 4"), Status.DIFFERS),
        (("count = 4", "n = 3"), Status.DIFFERS),
        ("took 3 s", Status.DIFFERS),
    ],
)
def test_time_is_a_wildcard(actual, status):
    judge = create_judge({"1:column 1 of 1": vary(cause=VariationCause.INVENTED_VALUE)})
    expected = ("It took 0.25 s", "count = 3")
    assert get_status(compare_outputs(expected, actual, judge)) is status


@pytest.mark.parametrize(
    ("actual", "is_different"),
    [(("3e-16", "7"), False), ("7", False), (("0.5", "7"), True), (("error 0.5", "7"), True)],
)
def test_rounding_noise_may_be_omitted_but_not_large(actual, is_different):
    judge = create_judge({"1:column 1 of 1": vary(move=4e-16)})
    status = get_status(compare_outputs(("1.1e-16", "7"), actual, judge))
    assert (status is Status.DIFFERS) == is_different


def test_large_error_under_another_label_differs():
    judge = create_judge({"1:column 1 of 1": vary(move=4e-16)})
    assert get_status(compare_outputs("Error: 1.1e-16", "deviation 0.5", judge)) is Status.DIFFERS


def test_residual_that_agrees_has_no_relative_error():
    leaves = {"printed:lesson.m:1:column 1 of 1": vary(move=1e-13)}
    judge = Judge(None, EffectTolerances(MeasurementLevel.OPERATIONS, leaves, scale=1.0))
    (finding,) = compare_outputs("r = 3.2000e-13", "r = 2.1e-13", judge)
    assert (finding.status, finding.relative_error) == (Status.AGREES, 0)


@pytest.mark.parametrize("count", [7, 8, 10])
def test_loop_length_that_rounding_decides_may_differ(count):
    unstable = vary(instability=VariationCause.ROUNDING)
    judge = create_judge(
        {"1:column 1 of 2": unstable, "1:column 2 of 2": unstable, "1:count": vary(move=1.0)}
    )
    expected, rows = (print_rows(8), "x = 2.125"), print_rows(count)
    assert get_status(compare_outputs(expected, (rows, "x = 2.125"), judge)) < Status.DIFFERS
    assert get_status(compare_outputs(expected, (rows, "x = 2.5"), judge)) is Status.DIFFERS
    rows[6] = printf("%d %.4f", 7, 0.9)
    assert get_status(compare_outputs(expected, (rows, "x = 2.125"), judge)) is Status.DIFFERS


@pytest.mark.parametrize(
    ("actual", "status"),
    [
        ("Gave up after 5 steps", Status.DIFFERS),
        ("It diverged in 5 steps", Status.NOTE),
        ("It did not converge in 5 steps", Status.NOTE),
        ("Success after 5 steps", Status.IDENTICAL),
    ],
)
def test_choice_of_messages(actual, status):
    expected = printf("It converged in %d steps", 5, alternatives=("Gave up after %d steps\\n",))
    assert get_status(compare_outputs(expected, actual)) is status


def test_message_that_rounding_decides_is_not_compared():
    judge = create_judge({"1:count": vary(instability=VariationCause.ROUNDING)})
    expected = printf("equal", alternatives=("different",))
    assert get_status(compare_outputs(expected, "different", judge)) is Status.NOT_COMPARED
