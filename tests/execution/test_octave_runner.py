"""The Octave runner prevents each way in which oct2py returns a wrong result with no error."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from octave_port import verify
from octave_port.errors import InputError
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.syntax.functions import OctaveFunction


def compute_outputs(path, *arguments):
    """Return the first output for each of `arguments`, as nested lists."""
    outcomes = OctaveRunner(OctaveFunction.from_path(path)).run_cases([(x,) for x in arguments])
    return [outcome.comparands[0].tolist() if outcome.outputs else "error" for outcome in outcomes]


@pytest.mark.parametrize(
    "statement",
    [
        "restoredefaultpath",
        "builtin('restoredefaultpath')",
        "disp('debug> ')",
        "fprintf(stderr, 'octave:1> ')",
        "fclose all",
        "cd('/')",
        "warning('error', 'Octave:singular-matrix')",
        "pause",
        "figure; plot(1:3); hold on; xlabel('x')",
    ],
)
def test_session_side_effect_does_not_repeat_previous_reply(function, statement):
    assert compute_outputs(function(f"{statement}; y = x + 1;"), 1.0, 2.0) == [[[2]], [[3]]]
    assert compute_outputs(function("y = x; inv(zeros(2));"), 7.0) == [[[7]]]


def test_cached_function_does_not_replace_missing_file(function, write):
    helper = write("helper.m", "function y = helper(x)\ny = x;\nend")
    path = function("y = helper(x);")
    assert verify(path, lambda x: x, "x").passed
    helper.unlink()
    verdict = verify(path, lambda x: x, "x")
    assert verdict.verdict == "unchecked"
    assert "helper" in verdict.reason
    path.unlink()
    with pytest.raises(InputError, match="no such file"):
        verify(path, lambda x: x, "x")


def test_named_file_takes_precedence_over_working_directory_and_cache(function, monkeypatch):
    monkeypatch.chdir(function("y = 0;", "cwd/f.m").parent)
    for number in (1, 2):
        assert compute_outputs(function(f"y = {number};", f"directory {number}/f.m"), 0.0) == [
            [[number]]
        ]
    assert compute_outputs(function("y = 3;", "directory 2/f.m"), 0.0) == [[[3]]]


def test_user_file_shadows_builtin_only_for_user_code(function, write):
    for name in ("mean", "save", "fwrite", "cellfun", "zeros"):
        write(f"user/{name}.m", f"function y = {name}(varargin)\ny = 100;\nend")
    body = "y = mean(x) + save() + fwrite() + cellfun() + zeros();"
    assert compute_outputs(function(body, "user/f.m"), 1.0) == [[[500]]]
    assert compute_outputs(function("y = mean(x);"), np.array([[1.0, 3.0]])) == [[[2]]]


@pytest.mark.parametrize("declaration", ["global", "persistent"])
def test_state_does_not_leak_between_calls(function, declaration):
    path = function(f"{declaration} seen; seen = [seen, x]; y = seen;")
    assert compute_outputs(path, 1.0, 2.0) + compute_outputs(path, 3.0) == [[[1]], [[2]], [[3]]]


def test_concurrent_threads_receive_separate_replies(function):
    path = function("y = 2 * x;")
    with ThreadPoolExecutor(2) as pool:
        replies = list(pool.map(lambda x: compute_outputs(path, float(x)), range(20)))
    assert replies == [[[[2 * x]]] for x in range(20)]


def test_arguments_keep_shape_and_logical_or_complex_type(function):
    assert compute_outputs(function("y = size(x);"), np.zeros(3), np.zeros((0, 2))) == [
        [[3, 1]],
        [[0, 2]],
    ]
    assert compute_outputs(function("y = islogical(x);"), np.ones((1, 2), bool), 1.0) == [
        [[1]],
        [[0]],
    ]
    assert compute_outputs(function("y = x(1, 2);"), np.array([[1, 2j], [3, 4]])) == [[[2j]]]
    assert verify(function("y = x / 2;"), lambda x: x / 2, cases=[np.int64(3)]).passed


def test_every_output_is_compared_and_unset_output_is_error(write, octave):
    path = write("two.m", "function [a, b] = two(x)\na = x;\nif x > 0, b = 1; end\nend")
    assert verify(path, lambda x: (x, 1), cases=[1.0]).passed
    assert verify(path, lambda x: (x, 2), cases=[1.0]).verdict == "differs"
    assert verify(path, lambda x: (x, 1), cases=[1.0, -1.0]).verdict == "differs"


def test_error_message_keeps_non_ascii_text(function):
    (outcome,) = OctaveRunner(OctaveFunction.from_path(function("error('尺寸 é');"))).run_cases(
        [(1.0,)]
    )
    assert outcome.message == "尺寸 é"
