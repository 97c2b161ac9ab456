"""Targeted cases find what random ones miss, and the verdict says how strong a pass is."""

import numpy as np
import pytest

from octave_port import record, verify
from octave_port.report.coverage_text import format_coverage
from octave_port.spec.model import Sample
from octave_port.verification.coverage.resource_limits import CaseExtent

OPTIONS = {"cases": 80, "counterexamples": False}
RARE_BRANCH = "y = 0;\nif mod(sum(double(sprintf('%.17g', x))), 1) > 0\n  y = 1;\nend"


def test_size_threshold_without_a_number_is_found_and_shrunk(function):
    verdict = verify(
        function("y = sum(x != 0.123);"),
        lambda x: np.sum(x != 0.123, dtype=np.uint8) + 0.0,
        "x[n,1]",
        **OPTIONS,
    )
    assert verdict.verdict == "differs"
    assert verdict.counterexample.case[0].shape == (256, 1)


@pytest.mark.parametrize(
    ("port", "line"),
    [
        (lambda x: x * (x != 8191), "x in int -100000..100000"),
        (lambda x: x * (not 731.25 < x < 731.5), "x"),
        (lambda x: x * (len(x) != 417), "x[n,1]"),
        (lambda x: x[:2100], "x in text"),
    ],
)
def test_numbers_in_the_port_are_tried(port, line, function):
    assert verify(function("y = x;"), port, line, **OPTIONS).verdict == "differs"


def test_numbers_in_a_second_octave_file_are_tried(function, write):
    port = write("g.m", "function y = g(x)\ny = x * (x != 8191);\nend\n")
    assert verify(function("y = x;"), port, "x", **OPTIONS).verdict == "differs"


def test_rank_cutoff_is_found_by_a_conditioned_matrix(function):
    def port(x):
        singular_values = np.linalg.svd(x, compute_uv=False)
        return np.sum(singular_values > singular_values[0] * float("1e-12"))

    assert verify(function("y = rank(x);"), port, "x[4,4]", **OPTIONS).verdict == "differs"


def loop_on_large_input(x):
    while x.size > int("4500"):
        pass
    return x


def allocate_on_large_input(x):
    if x.size > int("4500"):
        raise MemoryError
    return x


@pytest.mark.parametrize("port", [loop_on_large_input, allocate_on_large_input])
def test_port_at_a_resource_limit_ends_the_ladder(port, function, tmp_path):
    path = function("y = x;")
    record(path, "x[n,1]", cases=80, out=tmp_path / "r")
    for options in (OPTIONS, {"replay": tmp_path / "r", "counterexamples": False}):
        verdict = verify(path, port, "x[n,1]", timeout=1, **options)
        assert verdict.verdict == "identical"
        assert 500 < verdict.coverage.largest_size < 4500
        assert "size 5000" in format_coverage(verdict.coverage)[0]


def test_reference_at_its_recursion_limit_ends_the_ladder(function):
    path = function("y = 0;\nif !isempty(x), y = 1 + f(x(2:end)); end")
    verdict = verify(path, np.size, "x[n,1]", **OPTIONS)
    assert verdict.verdict == "identical" and 33 < verdict.coverage.largest_size < 1024
    assert verdict.coverage.limit.startswith("The reference ran out")


@pytest.mark.parametrize("count", [3, 300])
def test_small_domain_is_exhaustive_live_and_replayed(count, function, tmp_path):
    path, line = function("y = 2 * x;"), f"x in int 1..{count}"
    record(path, line, cases=80, out=tmp_path / "r")
    for options in (OPTIONS, {"replay": tmp_path / "r"}):
        verdict = verify(path, lambda x: 2 * x, line, **options)
        assert (verdict.verdict, verdict.cases) == ("identical", count)
        assert "exhaustive" in format_coverage(verdict.coverage)[0]


def test_slow_domain_is_sampled(function):
    path = function("y = 0;\nfor k = 1:1000, y += x; end")
    verdict = verify(path, lambda x: 1000 * x, "x in int 1..400", **OPTIONS)
    assert verdict.passed and verdict.cases == 80 and not verdict.coverage.is_exhaustive


def test_repeated_cases_do_not_make_a_pass(function):
    verdict = verify(function("y = x;"), lambda x: x, "x = randi(3)", **OPTIONS)
    assert (verdict.verdict, verdict.cases) == ("unchecked", 3)


def test_constant_output_with_unreached_code_is_unchecked(function, tmp_path):
    path = function(RARE_BRANCH)
    record(path, "x", cases=80, out=tmp_path / "r")
    for options in (OPTIONS, {"replay": tmp_path / "r"}):
        verdict = verify(path, lambda x: 0, "x", **options)
        assert verdict.verdict == "unchecked" and "f.m line 3" in verdict.reason


@pytest.mark.parametrize("options", [{"inputs": "x in int 1..5"}, {"cases": [(1.0,), (2.0,)]}])
def test_constant_output_passes_on_exhaustive_and_fixed_cases(options, function):
    verdict = verify(function(RARE_BRANCH), lambda x: 0, **options)
    assert verdict.passed and 3 in verdict.coverage.unreached_lines


def test_replay_names_the_numbers_that_were_not_recorded(function, write, command):
    function("y = x;")
    write("port.py", "def f(x):\n    return x * (x != 8191)")
    for targets, expected_code, expected_numbers in ((["port.py"], 1, []), ([], 0, [8191])):
        assert (
            command("record", "f.m", *targets, "--inputs", "x", "--cases", 80, "--out", "r")[0] == 0
        )
        code, report, _ = command("verify", "f.m", "port.py", "--replay", "r", "--json")
        assert code == expected_code
        assert report["functions"][0]["coverage"]["untried_numbers"] == expected_numbers
        write("f.m", "function y = f(x)\ny = +x;\nend\n")


def test_reports_give_size_share_and_lines(function, write, command, tmp_path):
    function("y = x;\nif ischar(x)\n  y = 0;\nend")
    write("port.py", "def f(x):\n    return x")
    arguments = ["verify", "f.m", "port.py", "--inputs", "x[n,1] where n <= 700", "--cases", 80]
    coverage = command(*arguments, "--json")[1]["functions"][0]["coverage"]
    assert (coverage["largest_size"], coverage["branch_share"]) == (700, 0.5)
    assert {gap["file"] for gap in coverage["unreached"]} == {"f.m"}
    assert 3 in coverage["unreached_lines"]
    text = command(*arguments, "--html", "page.html")[1]
    for report in (text, (tmp_path / "page.html").read_text()):
        assert "largest size 700; 1 of 2 branches reached (50%)" in report
        assert "Not reached" in report and "f.m line 3" in report


def recurse_on_tie(x):
    return recurse_on_tie(x) if x[0, 0] + x[1, 0] == 731 else x[0, 0]


def test_exhaustion_within_the_random_sizes_differs(function, tmp_path):
    path = function("y = x(1);\nif x(1) + x(2) == 731, y = 0; end")
    record(path, "x[50,1]", cases=80, out=tmp_path / "r")
    for options in (OPTIONS, {"replay": tmp_path / "r", "counterexamples": False}):
        assert verify(path, recurse_on_tie, "x[50,1]", **options).verdict == "differs"


def test_case_is_large_only_past_the_random_cases():
    extent = CaseExtent()
    extent.add_samples([Sample((np.ones((100, 2)), 500.0)), Sample((np.ones((1, 1)), np.inf))])
    assert not extent.is_large(Sample((np.ones((100, 33)), -500.0)))
    assert extent.is_large(Sample((np.ones((100, 34)), 1.0)))
    assert extent.is_large(Sample((np.ones((1, 1)), 501.0)))


def test_largest_size_includes_the_contents_of_containers(function):
    line = "x = struct('v', {{rand(40, 1)}})"
    verdict = verify(function("y = x.v{1}(1);"), lambda x: x["v"][0].flat[0], line, **OPTIONS)
    assert verdict.passed and verdict.coverage.largest_size == 40


def test_signed_zeros_are_one_output(function):
    path = function("y = x * (mod(sum(double(sprintf('%.17g', x))), 1) > 0);")
    verdict = verify(path, lambda x: 0, "x", **OPTIONS)
    assert verdict.verdict == "unchecked" and not verdict.notes


def test_unmeasured_reference_has_no_branch_share(function):
    path = function("if x > 0, x = 1; end\nclear all;\ny = 1;")
    coverage = verify(path, lambda x: 1, "x", **OPTIONS).coverage
    assert coverage.branch_share is None
    assert "; branches not measured in f.m" in format_coverage(coverage)[0]


def test_recording_keeps_the_limit_of_the_reference(function, tmp_path):
    path = function("y = 0;\nif !isempty(x), y = 1 + f(x(2:end)); end")
    record(path, "x[n,1]", cases=80, out=tmp_path / "r")
    coverage = verify(path, np.size, replay=tmp_path / "r").coverage
    assert coverage.limit.startswith("The reference ran out")
    assert "only by a dropped case" in format_coverage(coverage)[0]


def test_largest_size_excludes_cases_that_overflow(function):
    verdict = verify(function("y = prod(x);"), np.prod, "x[n,1] in 2.0..4.0", **OPTIONS)
    assert verdict.passed and 33 < verdict.coverage.largest_size <= 1024
