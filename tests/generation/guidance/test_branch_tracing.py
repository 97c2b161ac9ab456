"""The instrumented copy behaves like the original, and its coverage and work are accurate."""

import pytest

from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.tracing import TracingRunner
from octave_port.generation.guidance.explorer import Explorer
from octave_port.generation.guidance.octave_code import (
    TRACE_CODE,
    TRACING_FILES,
    format_setup_code,
)
from octave_port.spec.model import Sample
from octave_port.syntax.instrumentation.branches import instrument_branches
from octave_port.syntax.instrumentation.rewriting import instrument_files
from octave_port.values.codec import encode_values

BODIES = {
    "short circuits": "r = x > 0 || error('a:b', 'evaluated'); r = r && x < 3;",
    "elementwise or in if": "r = 0; if x > 0 | error('a:b', 'evaluated'), r = 1; end",
    "elementwise and in while": "v = [3 1]; r = 1; while r <= 2 & v(r) > x, r++; end",
    "end in indices": "v = 1:5; r = [v(end > x), v(v > v(end) - x), v(1 + (end == 5))];",
    "anonymous functions": "g = @(t) t > x && ~isnan(t); r = arrayfun(g, 0:3);",
    "nonconformant operands": "r = [1 2] < ones(1, 2 + (x > 0));",
    "undefined truth": "r = 1; if {x}, r = 2; end",
    "nan truth": "r = 1; if ~(x / x), r = 2; end",
    "classes": "r = {int8(x) < 1.5, single(x) == 2, 'ab' == 'b', sparse(x) > 0, 1i * x ~= 0};",
    "empty operands": "r = {[] > x, zeros(0, 3) == x}; if [], r = 1; end",
    "handles": "g = @sin; r = g == g;",
    "matrix rows": "r = [x > 0 x < 1; x ~= 2, ~x]';",
    "switch": "switch x, case {0, -1}, r = 1; case 'a', r = 2; case 2, r = 3; end",
    "switch on text": "switch num2str(x), case 2, r = 1; case '2', r = 2; otherwise, r = 3; end",
    "try": "r = 0; try, r = [1 2](x); end; try, error('c'); catch e, r += numel(e.message); end",
    "loop exits": "for r = 9:-2:1, for j = [1 2; 3 4], if j(1) > x, break; end, end, "
    "if r < 3 * x, return; end, end",
    "modified loop variable": "for k = 1:3, k = 'text'; r = k; if x, break; end, end",
    "struct loop": "for [r, key] = struct('a', 1, 'b', 2), if r > x, break; end, end",
    "do until": "r = 0; do r++; if r == 1, continue; end, until r > x",
    "unwind protect": "unwind_protect, r = [1 2](x); unwind_protect_cleanup, y = x > 0; end",
    "clear": "y = x; clearvars -except y\n r = 0; if y > 0, r = 1; end",
    "argument counts": "r = [nargin < 2, nargout > 0, ~exist('y', 'var')];",
    "ans": "x + 1; if x > 0, end; switch x, case 1, end; r = ans;",
    "recursion": "r = 1; for k = 1:2, if x > 0, r = r + f(x - 1); break; end, end",
    "nested function": "r = 0; add(); function add(), if x > 0, r = x; end, end",
    "assignment as condition": "r = 0; if (y = x), r = y; end",
    "persistent": "persistent n = 0; if x > 0, n++; end; r = n;",
}


def describe_outcome(outcome):
    return outcome.status, outcome.error_kind, encode_values(outcome.outputs)


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_instrumentation_preserves_outcomes(create_function, body):
    function = create_function(f"function r = f(x)\n{body}\nend\n")
    cases, sites = [(-1.0,), (0.0,), (1.0,), (2.0,)], []
    files = instrument_files(
        function.files, lambda name, module: instrument_branches(name, module, sites)
    )
    with OctaveRunner(function) as runner:
        expected = runner.run_cases(cases)
        setup_code = format_setup_code(len(sites), 1000, 1e6)
        tracing_runner = TracingRunner(runner, files | TRACING_FILES, setup_code, TRACE_CODE)
        calls = tracing_runner.trace_cases(cases)
    assert [describe_outcome(call.outcome) for call in calls] == [*map(describe_outcome, expected)]
    assert len(sites) > 1
    assert all(call.trace[0][0, 0] > 0 for call in calls)


def test_each_kind_of_unreached_code_has_its_line(explore):
    source = """
        function r = f(x)
          r = 0;
          if x > 0
            r = 1;
          elseif x < -5 && isprime(-x)
            r = 2;
          end
          switch x
            case 1
            case 7
          end
          while x > 9
          end
          for k = 1:3
            if k == 2, break; end
          end
          try
            r = r + 1;
          catch
          end
        end
    """
    exploration = explore(source, cases=[(1.0,), (-1.0,)])
    assert [item[1:] for item in exploration.unreached] == [
        (5, "`elseif x < -5 && isprime(-x)` was never taken"),
        (5, "`x < -5` was never true"),
        (5, "`isprime(-x)` was never false"),
        (5, "`isprime(-x)` was never true"),
        (10, "`case 7` was never taken"),
        (12, "the loop was never entered"),
        (12, "`x > 9` was never true"),
        (14, "the loop never ran out"),
        (17, "`try` never caught an error"),
    ]
    coverage = exploration.coverage
    assert (coverage.reached_branch_count, coverage.branch_count) == (7, 12)
    assert (coverage.reached_side_count, coverage.side_count) == (6, 10)
    assert not (coverage.is_sampled or exploration.added_samples)


def test_only_callable_functions_are_counted(explore):
    source = """
        function r = f(x)
          other = 1;
          r = clip(x) + other + feval(['sub' char(49)], x);
        end
        function r = sub1(x)
          r = x > 5;
        end
        function r = unused(x)
          r = x > 6;
        end
    """
    helpers = {
        "clip": "function x = clip(x)\n  x(x < 0) = 0;\nend\n",
        "other": "function r = other(x)\n  r = x > 7;\nend\n",
    }
    assert explore(source, cases=[(1.0,)], **helpers).unreached == [
        ("clip.m", 2, "`x < 0` was never true"),
        ("f.m", 6, "`x > 5` was never true"),
    ]


def test_file_with_syntax_error_is_not_measured(explore):
    source = "function r = f(x)\n  r = x;\n  if x > 0, r = broken(x); end\nend\n"
    coverage = explore(source, cases=[(0.0,)], broken="function r = broken(x)\nif (\nend").coverage
    assert coverage.unmeasured_files == ("broken.m",)
    assert (coverage.reached_branch_count, coverage.branch_count) == (1, 2)


def test_function_that_clears_its_trace_is_not_measured(explore):
    source = "function r = f()\n  clear all\n  r = 1;\n  if r > 0, r = 2; end\nend\n"
    coverage = explore(source, cases=[()]).coverage
    assert (coverage.unmeasured_files, coverage.reached_branch_count) == (("f.m",), 0)


def test_unreached_code_says_whether_every_case_was_traced(explore):
    source = "function r = f(x)\n  r = x > 2;\nend\n"
    assert explore(source, "x in 0..1", cases=300).coverage.is_sampled
    assert not explore(source, "x in 0..1", cases=30).coverage.is_sampled


def test_work_grows_with_iterations_and_is_capped(create_function):
    source = """
        function r = f(n)
          r = 0;
          try
            for k = 1:n, r += k; end
          catch
          end
        end
    """
    with OctaveRunner(create_function(source)) as runner:
        explorer = Explorer(runner, None, 0)
        work_counts = explorer.trace_samples([Sample((n,)) for n in (0, 10, 100, 1e9)], 1000)
    assert [count - work_counts[0] for count in work_counts[:3]] == [0, 20, 200]
    assert work_counts[3] > 1000
    descriptions = [item.description for item in explorer.summarize_coverage().unreached]
    assert descriptions == ["`try` never caught an error"]


def test_function_without_branches_runs_no_search(create_function, monkeypatch):
    with OctaveRunner(create_function("function r = f(x)\n  r = 2 * x;\nend\n")) as runner:
        explorer = Explorer(runner, None, 0)
        assert explorer.trace_samples([Sample((1.0,))]) == [2]
        monkeypatch.delattr(TracingRunner, "trace_cases")
        assert explorer.search_samples([Sample((1.0,))]) == []
