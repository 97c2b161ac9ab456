"""Recording with real Octave, replaying, and detecting a stale recording."""

import numpy as np
import pytest

from octave_port import record, verify
from octave_port.errors import InputError
from tests.verification.pairs import PAIRS

ROUNDING_SENSITIVE_PAIRS = [
    pair for pair in PAIRS if pair.name in ("normal", "logistic", "rounded", "shipping")
]


@pytest.mark.parametrize("pair", ROUNDING_SENSITIVE_PAIRS, ids=lambda pair: pair.name)
def test_replay_passes_faithful_ports_and_fails_faulty_ones(pair, tmp_path, octave, monkeypatch):
    path, recording_path = pair.write(tmp_path), tmp_path / "saved.rec"
    record(path, pair.inputs, out=recording_path)
    assert recording_path.stat().st_size < 300_000
    monkeypatch.setenv("OCTAVE_EXECUTABLE", "no-such-octave")
    for port in pair.faithful:
        verdict = verify(path, port, replay=recording_path, counterexamples=False)
        assert verdict.passed and not verdict.is_live
    for _, port in pair.faulty:
        assert verify(None, port, replay=recording_path).verdict == "differs"


def test_source_change_makes_recording_stale_except_for_line_endings(function, write, command):
    reference = function("y = helper(x);")
    helper = write("helper.m", "function y = helper(x)\ny = x;\nend\n")
    write("f.py", "def f(x): return x")
    assert (
        command("record", "f.m", "f.py", "--inputs", "x[m,1]", "--cases", 60, "--out", "r")[0] == 0
    )

    def run_replay(inputs="x[m, 1]"):
        exit_code, stdout, _ = command("verify", "f.m", "f.py", "--inputs", inputs, "--replay", "r")
        return exit_code, "stale" in stdout

    assert run_replay("x[m,2]") == (2, True)
    for path in (reference, helper):
        original = path.read_bytes()
        path.write_bytes(original.replace(b";", b" + 1;"))
        assert run_replay() == (2, True)
        path.write_bytes(original.replace(b"\n", b"\r\n"))
        assert run_replay() == (0, False)


@pytest.mark.parametrize("name", ["factor.txt", "data/factor.txt", "{}/factor.txt"])
def test_data_file_change_makes_recording_stale(name, function, write, tmp_path):
    name = name.format(tmp_path)
    path = function(f"y = x * load('{name}');")
    write(name, "3")
    record(path, "x", cases=60, out=tmp_path / "r")
    assert verify(path, lambda x: 3 * x, replay=tmp_path / "r").passed
    write(name, "4")
    assert "stale" in verify(path, lambda x: 3 * x, replay=tmp_path / "r").reason


def test_saved_counterexample_is_run_by_later_checks(function):
    path = function("y = x;")

    def fail_on_few_values(x):
        return x + (x % int("77") == 0)  # a literal 77 would be tried under every seed

    def get_verdict(seed, port=fail_on_few_values, **options):
        return verify(path, port, "x in int 1..310", cases=60, seed=seed, **options).verdict

    seeds_by_verdict = {get_verdict(seed, counterexamples=False): seed for seed in range(8)}
    assert get_verdict(seeds_by_verdict["identical"]) == "identical"
    assert get_verdict(seeds_by_verdict["differs"]) == "differs"
    assert get_verdict(seeds_by_verdict["identical"]) == "differs"
    assert get_verdict(seeds_by_verdict["identical"], port=lambda x: x) == "identical"


def test_replay_preserves_counterexamples_of_an_earlier_reference(function, tmp_path):
    failed_path, recording_path = tmp_path / "f.failed", tmp_path / "f.rec"
    assert not verify(function("y = x;"), abs, "x", cases=60, counterexamples=failed_path)
    stored_content = failed_path.read_bytes()
    path = function("y = 2 * x;")
    record(path, "x", cases=60, out=recording_path)
    assert not verify(path, abs, replay=recording_path, counterexamples=failed_path)
    assert failed_path.read_bytes() == stored_content


def test_fixed_cases_can_be_recorded(function, tmp_path):
    record(function("y = cumsum(x);"), cases=[np.arange(3), np.ones(2)], out=tmp_path / "r")
    assert verify(None, np.cumsum, replay=tmp_path / "r").passed
    assert not verify(None, np.cumprod, replay=tmp_path / "r").passed


def test_record_does_not_overwrite_other_files(function, write):
    path = function("y = x;")
    for other_path in (path, write("notes.txt", "mine")):
        with pytest.raises(InputError, match="not be overwritten"):
            record(path, "x", out=other_path)
