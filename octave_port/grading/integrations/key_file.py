"""Encode and read a key file: a zip of each function's rubric and recording, with no source.

The practice zip, the autograder's `answers.key` and the cached `.key` files have this format.
Each recording states its own format, independently of the one in `contents.json`.
"""

import io
import tempfile
import zipfile
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field

from octave_port.errors import InputError
from octave_port.grading import limits
from octave_port.grading.assignment import Rubric
from octave_port.grading.references.answer_key import FunctionKey
from octave_port.grading.submissions.contents import ZIP_ERRORS
from octave_port.recording.model import Recording
from octave_port.recording.storage import load_recording, save_recording

_INDEX_MEMBER_NAME = "contents.json"


class _StoredRubric(BaseModel):
    """The stored form of a `Rubric`. Its field names are the JSON keys."""

    name: str
    parameters: tuple[str, ...]
    points: dict[str, float]
    hint: str | None = None
    curve: str | None = None


class _StoredIndex(BaseModel, extra="forbid"):
    """The schema of `contents.json`. Its field names are the JSON keys."""

    format: Literal[1] = 1
    functions: list[_StoredRubric] = Field(min_length=1, max_length=limits.MAX_FUNCTIONS)


def encode_key_file(expected_outputs: dict[str, FunctionKey]) -> bytes:
    """Return the key file for `expected_outputs`, which is by function name."""
    index = _StoredIndex(
        functions=[_encode_rubric(function.rubric) for function in expected_outputs.values()]
    )
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive, tempfile.TemporaryDirectory() as directory:
        temporary_path = Path(directory, "recording")
        # A ZipInfo has a fixed timestamp, so equal contents give equal bytes.
        archive.writestr(zipfile.ZipInfo(_INDEX_MEMBER_NAME), index.model_dump_json())
        for name, function in expected_outputs.items():
            save_recording(function.recording, temporary_path)
            archive.writestr(zipfile.ZipInfo(f"{name}.rec"), temporary_path.read_bytes())
    return buffer.getvalue()


def read_key_file(path: Path) -> dict[str, FunctionKey]:
    """Return the cases and expected outputs in the key file at `path`, by function name."""
    if path.stat().st_size > limits.MAX_KEY_FILE_BYTES:
        raise InputError(f"{path} is larger than {limits.MAX_KEY_FILE_BYTES // limits.MB} MB")
    expected_outputs = {}
    try:
        with zipfile.ZipFile(path) as archive, tempfile.TemporaryDirectory() as directory:
            if any(member.compress_type != zipfile.ZIP_STORED for member in archive.infolist()):
                raise ValueError("a compressed member could expand beyond the size limit")
            temporary_path = Path(directory, "recording")
            index = _StoredIndex.model_validate_json(archive.read(_INDEX_MEMBER_NAME))
            for rubric in map(_decode_rubric, index.functions):
                temporary_path.write_bytes(archive.read(f"{rubric.name}.rec"))
                recording = load_recording(temporary_path)
                _validate_signature(recording, rubric)
                expected_outputs[rubric.name] = FunctionKey(rubric, recording)
    except (*ZIP_ERRORS, KeyError):
        raise InputError(
            f"{path} is not a practice recording from this version of octave-port, or is damaged"
        ) from None
    return expected_outputs


def _encode_rubric(rubric: Rubric) -> _StoredRubric:
    return _StoredRubric(
        name=rubric.name,
        parameters=rubric.parameters,
        points=rubric.points,
        hint=rubric.hint,
        curve=rubric.curve,
    )


def _decode_rubric(stored: _StoredRubric) -> Rubric:
    return Rubric(
        name=stored.name,
        parameters=stored.parameters,
        points=stored.points,
        hint=stored.hint,
        curve=stored.curve,
    )


def _validate_signature(recording: Recording, rubric: Rubric) -> None:
    """Raise `ValueError` unless each case has as many arguments and outputs as `rubric`."""
    expected_counts = len(rubric.parameters), len(rubric.points)
    for observation in recording.observations:
        actual_counts = len(observation.case), len(observation.outcome.outputs)
        if actual_counts != expected_counts:
            raise ValueError(f"(arguments, outputs) is {actual_counts}, not {expected_counts}")
