"""A long step reports its progress, and stops at its time or memory limit without a pass."""

import io
import sys
import threading
import time

import numpy as np
import pytest

from octave_port import verify
from octave_port.api import record
from octave_port.errors import UncheckedError
from octave_port.execution import progress
from octave_port.execution.workers import monitor, steps


@pytest.fixture
def limit_step(monkeypatch):
    """Return a function that gives the step of that name no time at all."""
    validate_duration = steps.Step.validate_duration

    def set_limit(name):
        def validate_exhausted(step):
            if step.name == name:
                step.seconds = float("inf")
            validate_duration(step)

        monkeypatch.setattr(steps.Step, "validate_duration", validate_exhausted)

    return set_limit


def test_calls_under_the_timeout_add_up_to_the_step_limit(function, monkeypatch):
    monkeypatch.setattr(steps, "TIMEOUTS_PER_STEP", 0.1)
    verdict = verify(function("pause(0.2); y = x;"), lambda x: x, "x", timeout=5)
    assert verdict.verdict == "unchecked"
    assert "f.m exceeded the limit of 0.5 s for one step (running cases)" in verdict.reason
    assert steps.describe_active_steps() == []


def test_slow_port_is_unchecked_and_does_not_differ(function, monkeypatch):
    monkeypatch.setattr(steps, "TIMEOUTS_PER_STEP", 0.4)
    verdict = verify(function("y = x;"), lambda x: time.sleep(0.2) or x, "x", cases=60, timeout=5)
    assert (verdict.verdict, "exceeded the limit" in verdict.reason) == ("unchecked", True)


def test_step_limit_grows_with_the_call_count():
    steps.Step("f.m", "recording", 10.0, call_count=2_000, seconds=319.0).validate_duration()
    with pytest.raises(UncheckedError, match="limit of 300 s"):
        steps.Step("f.m", "recording", 10.0, call_count=500, seconds=319.0).validate_duration()


@pytest.mark.parametrize(
    ("step_name", "expected"),
    [
        ("probing mismatches", "unchecked"),
        ("shrinking the counterexample", "differs"),
        ("retrying with the other vector convention", "differs"),
    ],
)
def test_wrong_port_never_passes_at_a_limit(step_name, expected, function, limit_step):
    limit_step(step_name)
    verdict = verify(function("y = x;"), lambda x: x + 1, "x[m,1]", cases=60, counterexamples=False)
    assert verdict.verdict == expected


def test_record_past_the_limit_writes_nothing(function, limit_step, tmp_path):
    limit_step(steps.DEFAULT_STEP_NAME)
    with pytest.raises(UncheckedError, match="Raise --timeout"):
        record(function("y = x;"), "x", out=tmp_path / "f.rec")
    assert not (tmp_path / "f.rec").exists()


@pytest.mark.parametrize(
    ("body", "output_size", "label"),
    [("y = x + zeros(1, 1e6);", 1, "f.m"), ("y = x;", 10**6, "The port")],
)
def test_outputs_add_up_to_the_memory_limit(body, output_size, label, function, monkeypatch):
    monkeypatch.setattr(monitor, "MAX_MEMORY_GROWTH_BYTES", 400_000_000)
    reference = function(f"pause(0.01); {body}")
    verdict = verify(reference, lambda x: time.sleep(0.005) or np.full(output_size, x), "x")
    assert verdict.verdict == "unchecked"
    assert verdict.reason.startswith(f"{label} exceeded the limit of 400,000,000 bytes")


def test_log_names_the_running_step(monkeypatch):
    has_step_line = threading.Event()

    class Log(io.StringIO):
        def write(self, text):
            if "s] Checking: 1 of 3 done; f.m: recording, call 1,200" in text:
                has_step_line.set()
            return super().write(text)

    monkeypatch.setattr(sys, "stderr", Log())
    monkeypatch.setattr(progress, "LOG_DELAYS_SECONDS", (0.01,))
    step = steps.Step("f.m", "recording", 10.0, call_count=1_200)
    with progress.show_progress("Checking") as update:
        update(1, 3)
        step.activate()
        try:
            assert has_step_line.wait(60)
        finally:
            step.deactivate()


def test_short_command_logs_nothing(capsys):
    with progress.show_progress("Checking") as update:
        update(1, 1)
    assert capsys.readouterr() == ("", "")
