"""A function that has no outputs is checked by its effects on generated cases."""

import pytest

from octave_port import record, verify

pytestmark = pytest.mark.usefixtures("octave")

SHOW_DAYS = """function show_days(year)
  if year < 1, error('bad year'); end
  is_leap = mod(year, 4) == 0 && (mod(year, 100) ~= 0 || mod(year, 400) == 0);
  fprintf('%d has %d days\\n', year, 365 + is_leap);
end
"""
INPUTS = "year in int -500..9999"


def show_days(year):
    if year < 1:
        raise ValueError("bad year")
    print(year, 365 + (year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)))


def omit_last_rule(year):
    if year < 1:
        raise ValueError("bad year")
    print(year, 365 + (year % 4 == 0 and year % 100 != 0))


@pytest.mark.parametrize("is_replay", [False, True])
def test_rare_branch_is_reached(write, tmp_path, is_replay):
    reference, options = write("show_days.m", SHOW_DAYS), {"cases": 80}
    if is_replay:
        record(reference, INPUTS, out=tmp_path / "days.rec", **options)
        options = {"replay": tmp_path / "days.rec"}
    verdict = verify(reference, show_days, INPUTS, **options)
    assert (verdict.passed, verdict.cases, verdict.coverage.branch_share) == (True, 80, 1)
    verdict = verify(reference, omit_last_rule, INPUTS, **options)
    assert verdict.failing_sample.case[0] % 400 == 0


def test_port_has_to_reject_what_the_reference_rejects(write):
    verdict = verify(write("show_days.m", SHOW_DAYS), print, calls="show_days(0)")
    assert "Octave raises the error 'bad year'" in verdict.effects.differences[0].message


def test_too_few_cases_are_unchecked(write):
    verdict = verify(write("show_days.m", SHOW_DAYS), show_days, INPUTS, cases=20)
    assert "a pass needs 50" in verdict.reason


def test_inputs_are_inferred(write):
    reference = write("show_sum.m", "function show_sum(x)\n  disp(sum(x(:)))\nend\n")
    port = write("port.py", "import numpy as np\ndef show_sum(x):\n    print(np.sum(x))\n")
    verdict = verify(reference, port, cases=60)
    assert verdict.passed
    assert verdict.inferred_inputs.startswith("x")


@pytest.mark.parametrize("port", ["def demo():\n    print(2**0.5)\n", "print(2**0.5)\n"])
def test_function_without_arguments_may_be_ported_as_a_script(write, port):
    reference = write("demo.m", "function demo\n  sqrt(2)\nend\n")
    assert verify(reference, write("port.py", port)).verdict == "equal"
