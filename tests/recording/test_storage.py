"""Saving and loading recording files, in each format."""

import contextlib
import gzip
import json
import math
import shutil
from dataclasses import fields, is_dataclass, replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from octave_port.errors import InputError
from octave_port.execution.calls import Outcome
from octave_port.execution.data_files import DataFile
from octave_port.recording import storage
from octave_port.recording.model import (
    Depth,
    LeafTolerance,
    Observation,
    Recording,
    ReferenceMetadata,
    RoundingEstimate,
)
from octave_port.recording.storage import CURRENT_FORMAT, load_recording, save_recording
from octave_port.spec.model import Sample
from octave_port.values import codec
from octave_port.values.model import (
    CellArray,
    CharArray,
    FunctionHandle,
    Opaque,
    SparseMatrix,
    Struct,
)

FORMAT_1 = Path(__file__).parents[1] / "stored" / "format-1"
NEAREST = FORMAT_1 / "recordings" / "nearest.rec"
OUTPUTS = [
    np.array([[1.5, -0.0], [np.nan, np.inf]]),
    np.array([[1 + 2j]], np.complex64),
    np.array([[True, False]]),
    np.array([[2**64 - 1]], np.uint64),
    np.zeros((2, 0, 1, 1, 3), np.int8),
    CharArray.from_text("größe"),
    CellArray((1, 2), (np.ones((1, 1), np.float32), CellArray((0, 0), ()))),
    Struct((1, 1), {"weights": (np.eye(2),)}),
    SparseMatrix((3, 3), np.array([1]), np.array([2]), np.array([4.0])),
    FunctionHandle("@(x) x + c", {"c": np.ones((1, 1))}),
    Opaque("containers.Map"),
]


def to_builtins(value):
    """Return `value` as nested lists that compare equal only for equal types, dtypes and bits."""
    if isinstance(value, np.ndarray):
        return [value.dtype, value.shape, value.tobytes()]
    if is_dataclass(value):
        return [type(value).__name__, *(to_builtins(getattr(value, f.name)) for f in fields(value))]
    if isinstance(value, dict):
        return to_builtins(list(value.items()))
    if isinstance(value, list | tuple):
        return list(map(to_builtins, value))
    return repr(value)


def create_recording(data_files=None):
    """Return a recording with every type of argument and output, errors, and tolerances."""
    case = (np.eye(2), np.array([True]), 0.5, 3, True, 1j)
    error = Outcome("error", error_kind="Octave:singular", message="f: singular")
    observations = []
    for output in OUTPUTS:
        outcome = Outcome("returned", (np.ones((1, 1)), output))
        leaves = LeafTolerance(1.0, math.inf, True), LeafTolerance(np.array([[2.0, 3.0]]), 4.0)
        rounding = RoundingEstimate(leaves, Depth.CONFIRMED, may_raise=True)
        observations.append(Observation(Sample(case, {"m": 2}), outcome, rounding))
    rounding = RoundingEstimate((LeafTolerance(0.0, 1.0),), Depth.INPUTS)
    observations.append(Observation(Sample(case), error, rounding))
    metadata = ReferenceMetadata("f", tuple("abcdef"), ("y", "z"), "7.3.0", ("A note.",))
    return Recording(metadata, "digest", None, 2**70, observations, True, data_files)


def rewrite_header(path, modify):
    """Apply `modify` to the JSON header of the recording at `path`."""
    header_line, _, payload = gzip.decompress(path.read_bytes()).partition(b"\n")
    header = json.loads(header_line)
    modify(header)
    path.write_bytes(gzip.compress(json.dumps(header).encode() + b"\n" + payload))


@pytest.fixture(scope="module", params=[1, 2], ids="format {}".format)
def file_content(request, tmp_path_factory):
    """The bytes of one recording of 100 cases, in each format."""
    if request.param == 1:
        return NEAREST.read_bytes()
    path = tmp_path_factory.mktemp("converted") / "nearest.rec"
    save_recording(load_recording(NEAREST), path)
    return path.read_bytes()


@pytest.fixture
def recording_path(file_content, tmp_path):
    (path := tmp_path / "f.rec").write_bytes(file_content)
    return path


@pytest.mark.parametrize(
    "data_files", [None, (), (DataFile("a.txt", "lines", "0f"), DataFile("b", "existence", None))]
)
def test_round_trip_preserves_values_classes_and_error_identifiers(data_files, tmp_path):
    recording = create_recording(data_files)
    save_recording(recording, tmp_path / "f.rec")
    assert to_builtins(load_recording(tmp_path / "f.rec")) == to_builtins(recording)


def test_round_trip_preserves_variable_counts_and_typed_arguments(tmp_path):
    recording = create_recording()
    rounding = RoundingEstimate(tuple(map(LeafTolerance, [1.0, 2.0, 3.0, 4.0])), Depth.OPERATIONS)
    outcome = Outcome("returned", (CellArray((1, 3), (np.eye(2),) * 3),))
    observations = [
        Observation(Sample(case), outcome, rounding)
        for case in [(), (np.array(7, np.uint8), 7, np.array(1, np.float32)), tuple(OUTPUTS[5:10])]
    ]
    recording = replace(
        recording,
        metadata=replace(recording.metadata, prefix_output_counts=(1,)),
        observations=observations,
        calls=("f()",),
        has_inferred_inputs=True,
        search_path=("../util",),
    )
    save_recording(recording, tmp_path / "f.rec")
    assert to_builtins(load_recording(tmp_path / "f.rec")) == to_builtins(recording)


def test_saved_bytes_depend_only_on_the_recording(tmp_path):
    save_recording(create_recording(), tmp_path / "first.rec")
    save_recording(load_recording(tmp_path / "first.rec"), tmp_path / "second.rec")
    assert (tmp_path / "first.rec").read_bytes() == (tmp_path / "second.rec").read_bytes()


@pytest.mark.parametrize(
    "source", sorted([*FORMAT_1.rglob("*.rec"), *FORMAT_1.rglob("*.failed")]), ids=lambda p: p.name
)
def test_format_1_file_is_overwritten_with_equal_format_2_content(source, tmp_path):
    path = Path(shutil.copy(source, tmp_path))
    recording = load_recording(path)
    save_recording(recording, path)
    assert gzip.decompress(path.read_bytes()).startswith(
        b'{"kind":"octave-port recording","format":2,'
    )
    assert to_builtins(load_recording(path)) == to_builtins(recording)


def test_load_reads_optional_data_files(recording_path):
    entries = [{"name": "a.mat", "access": "bytes", "digest": "0f"}]
    assert load_recording(recording_path).data_files is None
    rewrite_header(recording_path, lambda header: header.update(data_files=entries))
    assert load_recording(recording_path).data_files == (DataFile("a.mat", "bytes", "0f"),)


def test_load_rejects_later_format(recording_path):
    rewrite_header(recording_path, lambda header: header.update(format=CURRENT_FORMAT + 1))
    with pytest.raises(InputError, match=f"has format {CURRENT_FORMAT + 1}; upgrade"):
        load_recording(recording_path)


@pytest.mark.parametrize(
    "modify",
    [
        pytest.param(lambda header: header["cases"].pop(), id="missing case"),
        pytest.param(lambda header: header["cases"].append(header["cases"][0]), id="extra case"),
        pytest.param(lambda header: header["cases"].clear(), id="no cases"),
        pytest.param(lambda header: header.update(unknown=1), id="unknown key"),
        pytest.param(lambda header: header.update(kind="other"), id="other kind"),
        pytest.param(lambda header: header.update(format=0), id="format 0"),
        pytest.param(lambda header: header.update(format=3 - header["format"]), id="other format"),
    ],
)
def test_load_rejects_inconsistent_header(modify, recording_path):
    rewrite_header(recording_path, modify)
    with pytest.raises(InputError, match="damaged"):
        load_recording(recording_path)


def test_load_rejects_opaque_argument(tmp_path):
    recording = create_recording()
    observation = recording.observations[0]
    observation.sample = replace(observation.sample, case=(Opaque("a"), *observation.case[1:]))
    save_recording(recording, tmp_path / "f.rec")
    with pytest.raises(InputError, match="damaged"):
        load_recording(tmp_path / "f.rec")


def test_load_rejects_content_past_size_limit(recording_path, monkeypatch):
    monkeypatch.setattr(storage, "MAX_RECORDING_BYTES", 1000)
    with pytest.raises(InputError, match="limit"):
        load_recording(recording_path)


@pytest.mark.parametrize(
    ("module", "limit"), [(storage, "MAX_RECORDING_BYTES"), (codec, "MAX_VALUES")]
)
def test_save_rejects_recording_past_a_limit(module, limit, tmp_path, monkeypatch):
    monkeypatch.setattr(module, limit, 10)
    with pytest.raises(InputError, match="record fewer or smaller cases"):
        save_recording(create_recording(), tmp_path / "f.rec")
    assert not (tmp_path / "f.rec").exists()


@settings(max_examples=300)
@given(st.floats(0, 1), st.integers(0, 8), st.binary(max_size=8), st.booleans())
def test_corrupted_file_loads_or_raises_input_error(
    tmp_path_factory, file_content, fraction, deleted_count, inserted_bytes, is_compressed
):
    content = file_content if is_compressed else gzip.decompress(file_content)
    offset = int(fraction * len(content))
    content = content[:offset] + inserted_bytes + content[offset + deleted_count :]
    path = tmp_path_factory.getbasetemp() / "damaged.rec"
    path.write_bytes(content if is_compressed else gzip.compress(content, 1))
    with contextlib.suppress(InputError):
        assert len(load_recording(path).observations) == 100
