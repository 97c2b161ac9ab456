"""Saving and loading the recording of a script."""

import gzip
import json
import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from octave_port.errors import InputError
from octave_port.execution.calls import Outcome
from octave_port.execution.data_files import DataFile
from octave_port.execution.effects.locations import Location
from octave_port.execution.effects.model import Effects, PrintedText, Variable, WrittenFile
from octave_port.recording import storage
from octave_port.recording.effects.model import EffectObservation, EffectRecording
from octave_port.recording.effects.tolerances import (
    RECORDING_LEVEL,
    EffectTolerances,
    LeafVariation,
    RunTotals,
    VariationCause,
)
from octave_port.recording.model import ReferenceMetadata
from octave_port.recording.staleness import describe_reference_change
from octave_port.recording.storage import load_any_recording, load_recording, save_recording
from octave_port.spec.model import CallOrigin, Sample
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.model import CharArray, Opaque
from octave_port.verification.effects.findings import Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.rounding.leaves import list_all_leaves
from octave_port.verification.effects.variables import compare_variables
from tests.recording.test_storage import NEAREST, to_builtins

STORED = Path(__file__).parents[1] / "stored" / "format-2" / "script"
LINE = Location("helper.m", 3, 12)
VARIATION = LeafVariation(
    np.array([[0.0, 2.0**-1000], [np.inf, 4.0]]),
    np.array(0.5),
    np.array([[True, False], [False, False]]),
    np.array(VariationCause.INVENTED_VALUE, np.uint8),
    VariationCause.ROUNDING,
)


def create_recording(**variables):
    """Return a recording in which no field but the figures and draws has its default."""
    printed = PrintedText("x = 1 é \udcff\n", LINE, ("x",), True, True, 2, ("y",))
    effects = Effects(
        Outcome("error", (), "lesson:failed", "it failed", "lesson:warning"),
        LINE,
        printed=(printed, printed._replace(text="x = 2\n"), PrintedText("3", None)),
        files={
            "out/a.mat": WrittenFile(b"\x00\xff\n", LINE, {"v": np.eye(2)}),
            "large.bin": WrittenFile(None, None),
        },
        variables={
            "k": Variable(CharArray.from_text("text"), None, "a loop variable"),
            **{name: Variable(value, LINE) for name, value in variables.items()},
        },
        notes=("A note.",),
        has_invented_values=True,
    )
    totals = RunTotals(5, 4, 300, 90, 20, 90, (90,), 180, True, True, True, True)
    leaves = {f"variable:{name}": VARIATION for name in sorted(variables)}
    sample = Sample((0.5, np.eye(2)), {"n": 2}, origin=CallOrigin("main.m", 4, True))
    observation = EffectObservation(
        sample, effects, EffectTolerances(RECORDING_LEVEL, leaves, 7.5, totals)
    )
    metadata = ReferenceMetadata("lesson", ("a", "b"), (), "7.3.0", ("Another note.",))
    return EffectRecording(
        metadata,
        "fingerprint",
        7,
        [observation],
        is_script=False,
        data_files=(DataFile("data.txt", "lines", "digest"),),
        search_path=("../lib",),
        stdin="1\n2\n",
        inputs="a: real, b: n x n",
        calls=("lesson(0.5, eye(2))",),
        has_inferred_inputs=True,
        has_fixed_cases=False,
    )


@pytest.fixture
def path(tmp_path):
    return tmp_path / "lesson.rec"


def test_recording_is_restored_and_gives_the_same_bytes(path):
    recording = create_recording(A=np.eye(2))
    save_recording(recording, path)
    content, loaded = path.read_bytes(), load_any_recording(path)
    assert to_builtins(loaded) == to_builtins(recording)
    save_recording(loaded, path)
    assert path.read_bytes() == content


def test_loader_of_outputs_rejects_a_script(path):
    save_recording(create_recording(), path)
    with pytest.raises(InputError, match="is the recording of a script"):
        load_recording(path)
    assert load_any_recording(NEAREST).metadata == load_recording(NEAREST).metadata


@pytest.mark.parametrize(
    ("keys", "value"),
    [
        (["cases"], []),
        (["message_length"], 8),
        (["statements"], []),
        (["unknown"], 1),
        (["cases", 0, "arguments"], [0, 0]),
        (["cases", 0, "effects", "figures"], 1),
        (["cases", 0, "effects", "files", "out/a.mat", "content"], [0, 10**9]),
        (["cases", 0, "tolerances", "level"], 9),
        (["cases", 0, "tolerances", "leaves", "variable:A", "shape"], [3, 10**12]),
    ],
)
def test_damage_is_an_input_error(path, keys, value):
    save_recording(create_recording(A=np.eye(2)), path)
    line, _, payload = gzip.decompress(path.read_bytes()).partition(b"\n")
    parent = header = json.loads(line)
    for key in keys[:-1]:
        parent = parent[key]
    parent[keys[-1]] = value
    path.write_bytes(gzip.compress(json.dumps(header).encode() + b"\n" + payload))
    with pytest.raises(InputError, match="is damaged"):
        load_any_recording(path)


def test_largest_variables_are_dropped_at_the_size_limit(path, monkeypatch):
    monkeypatch.setattr(storage, "MAX_RECORDING_BYTES", 20_000)
    recording = create_recording(A=np.ones((50, 50)), A2=np.eye(2), B=np.ones((60, 60)))
    save_recording(recording, path)
    (observation,) = load_any_recording(path).observations
    variables = observation.effects.variables
    assert [name for name, v in variables.items() if isinstance(v.value, Opaque)] == ["A", "B"]
    assert list(observation.tolerances.leaves) == ["variable:A2"]
    findings = compare_variables(
        observation.effects, recording.observations[0].effects, Judge(), None
    )
    dropped = [finding for finding in findings if "too large for a recording" in finding.message]
    assert dropped
    assert {finding.status for finding in dropped} == {Status.NOT_COMPARED}

    monkeypatch.setattr(storage, "MAX_RECORDING_BYTES", 500)
    with pytest.raises(InputError, match="past the limit"):
        save_recording(recording, path)


def test_stored_recording_has_every_kind_of_effect():
    recording = load_any_recording(STORED / "residual.rec")
    (observation,) = recording.observations
    effects = observation.effects
    assert (recording.is_script, recording.stdin) == (True, "3\n")
    assert "total = 6.75\n" in [printed.text for printed in effects.printed]
    assert effects.axes[0].series[0].data["y"].tolist() == [1.5, 2.25, 3]
    assert effects.files["total.txt"].content == b"6.75\n"
    assert len(effects.draws) == 1
    judge, leaves = Judge(effects, observation.tolerances), list_all_leaves(effects)
    assert observation.tolerances.leaves.keys() <= leaves.keys()
    statuses = [
        judge.judge_entries(key, leaves[key], np.zeros((1, 1))).statuses.item()
        for key in ("variable:residual", "variable:seconds", "variable:total")
    ]
    assert statuses == [Status.AGREES, Status.NOT_COMPARED, Status.DIFFERS]


@pytest.mark.parametrize("name", ["residual.m", "weights.txt"])
def test_change_of_the_script_or_its_data_makes_the_recording_stale(tmp_path, name):
    shutil.copytree(STORED, tmp_path, dirs_exist_ok=True)
    recording = load_any_recording(tmp_path / "residual.rec")

    def describe_change(recording):
        script = OctaveFunction.from_path(tmp_path / "residual.m", allows_script=True)
        return describe_reference_change(script, recording)

    assert describe_change(recording) is None
    assert describe_change(replace(recording, data_files=None)) is None
    (tmp_path / name).write_text("4\n")
    assert describe_change(recording).startswith(name)
