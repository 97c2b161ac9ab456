"""Tests of the check itself. `python -m benchmarks.accuracy` runs the same pairs on many seeds."""

import pytest

from octave_port import verify
from tests.verification.pairs import PAIRS

pytestmark = pytest.mark.usefixtures("octave")


@pytest.mark.parametrize(
    ("pair", "port"),
    [pytest.param(pair, port, id=pair.name) for pair in PAIRS for port in pair.faithful],
)
def test_faithful_port_passes(pair, port, tmp_path):
    verdict = verify(pair.write(tmp_path), port, pair.inputs, counterexamples=False)
    assert verdict.verdict in ("identical", "equal"), verdict.counterexample


@pytest.mark.parametrize(
    ("pair", "cause_text", "port"),
    [pytest.param(pair, *faulty, id=pair.name) for pair in PAIRS for faulty in pair.faulty],
)
def test_faulty_port_differs_with_its_cause(pair, cause_text, port, tmp_path):
    verdict = verify(pair.write(tmp_path), port, pair.inputs, counterexamples=False)
    assert verdict.verdict == "differs"
    assert verdict.cause is None if cause_text is None else cause_text in (verdict.cause or "")
    assert (verdict.cause_id is None) == (verdict.cause is None)
    assert sum(getattr(argument, "size", 1) for argument in verdict.counterexample.case) <= 10
