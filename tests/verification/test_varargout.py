"""The number of outputs that is compared for a function with `varargout`."""

import pytest

from octave_port import record, verify

OPTIONAL_OUTPUT = "varargout{1} = x + 1; if nargout > 1, varargout{2} = x - 1; end"
DEPENDENT_OUTPUT = "if nargout < 2, varargout = {x}; else, varargout = {-x, 1}; end"


@pytest.fixture
def check_both(write, tmp_path, octave):
    """Return the live and the replayed verdict on a function with this body."""

    def check(body, port, inputs="x"):
        path = write("f.m", f"function varargout = f(x)\n{body}\nend\n")
        record(path, inputs, out=tmp_path / "f.rec", cases=70)
        return (
            verify(path, port, inputs, cases=70, counterexamples=False),
            verify(path, port, replay=tmp_path / "f.rec", counterexamples=False),
        )

    return check


def test_omitted_output_is_reported_as_not_checked(check_both):
    for verdict in check_both(OPTIONAL_OUTPUT, lambda x: x + 1):
        assert verdict.passed
        assert any("Not checked: the outputs from varargout{2} on" in n for n in verdict.notes)


def test_surplus_output_differs(check_both):
    for verdict in check_both(OPTIONAL_OUTPUT, lambda x: (x + 1, x - 1, x)):
        assert verdict.verdict == "differs"


def test_replay_is_unchecked_if_nargout_changes_the_first_output(check_both):
    live, replayed = check_both(DEPENDENT_OUTPUT, lambda x: x)
    assert live.passed
    assert replayed.verdict == "unchecked" and "request more" in replayed.reason


@pytest.mark.parametrize(("max_count", "expected"), [(99, "identical"), (3, "differs")])
def test_output_count_that_depends_on_the_case_is_compared(max_count, expected, check_both):
    verdicts = check_both(
        "varargout = num2cell(x);", lambda x: tuple(x.ravel()[:max_count]), "x[m,1] where m < 6"
    )
    assert [verdict.verdict for verdict in verdicts] == [expected, expected]


@pytest.mark.parametrize("port", [lambda x: x.shape, lambda x: list(x.shape)], ids=["two", "one"])
def test_unbounded_outputs_are_requested_as_the_port_returns_them(port, write, octave):
    body = "[varargout{1:max(nargout, 1)}] = size(x);"
    path = write("f.m", f"function varargout = f(x)\n{body}\nend\n")
    assert verify(path, port, "x[m,n]", cases=70).passed


def test_outputs_past_the_limit_are_unchecked(write, octave):
    path = write("f.m", "function varargout = f(x)\nvarargout = num2cell(x);\nend\n")
    verdict = verify(path, lambda x: tuple(x.ravel()), calls="f(1:50)")
    assert verdict.verdict == "unchecked" and "limit" in verdict.reason
