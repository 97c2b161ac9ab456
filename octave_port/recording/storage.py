"""Save and load recording files. Every format is gzip of one line of JSON, then a payload."""

import gzip
import json
import zlib
from contextlib import suppress
from pathlib import Path

from octave_port.errors import InputError
from octave_port.files import validate_writable, write_atomic
from octave_port.recording import format1, format2
from octave_port.recording.effects import decoding, encoding
from octave_port.recording.effects.model import EffectRecording
from octave_port.recording.effects.schema import CONTENT
from octave_port.recording.effects.trimming import drop_largest_variables
from octave_port.recording.limits import MAX_RECORDING_BYTES
from octave_port.recording.model import Recording

CURRENT_FORMAT = 2
_DECODERS = {1: format1.decode_recording, 2: format2.decode_recording}
_KIND = "octave-port recording"
# How the decompressed content starts, in every format.
_SIGNATURE = f'{{"kind":"{_KIND}"'.encode()
# The default of zlib. The default of the gzip module, 9, is slower and gains little on doubles.
_COMPRESSION_LEVEL = 6
_GZIP_ERRORS = (gzip.BadGzipFile, zlib.error, EOFError)


def save_recording(recording: Recording | EffectRecording, path: Path) -> None:
    """Write `recording` to `path` in the current format. Equal recordings give equal bytes.

    A script's largest variables are excluded as far as MAX_RECORDING_BYTES requires.
    """
    validate_recording_path(path)
    while (content := _encode_content(recording)) is None or len(content) > MAX_RECORDING_BYTES:
        excess_bytes = len(content) - MAX_RECORDING_BYTES if content else 1
        if not (
            isinstance(recording, EffectRecording)
            and (smaller := drop_largest_variables(recording, excess_bytes))
        ):
            raise create_size_limit_error(recording.metadata.name)
        recording = smaller
    write_atomic(path, gzip.compress(content, compresslevel=_COMPRESSION_LEVEL, mtime=0))


def _encode_content(recording: Recording | EffectRecording) -> bytes | None:
    """Return the content of a file before compression, or None past the limits of the codec."""
    try:
        if isinstance(recording, EffectRecording):
            header_fields, payload = encoding.encode_recording(recording)
        else:
            header_fields, payload = format2.encode_recording(recording)
    except ValueError:
        return None
    header = {"kind": _KIND, "format": CURRENT_FORMAT, **header_fields}
    return json.dumps(header, separators=(",", ":")).encode() + b"\n" + payload


def load_recording(path: Path) -> Recording:
    """Return the recording of a function's outputs at `path`, or raise InputError."""
    recording = load_any_recording(path)
    if isinstance(recording, EffectRecording):
        raise InputError(
            f"{path} is the recording of a script or of a function with no outputs, "
            "but that of a function's outputs is required"
        )
    return recording


def load_any_recording(path: Path) -> Recording | EffectRecording:
    """Return the recording at `path`, of any format up to the current one, or raise InputError."""
    if not path.is_file():
        raise InputError(f"{path}: no such recording; make it with `octave-port record`")
    try:
        with gzip.open(path) as file:
            content = file.read(MAX_RECORDING_BYTES + 1)
        if len(content) > MAX_RECORDING_BYTES:
            raise create_size_limit_error(path)
        header_line, _, payload = content.partition(b"\n")
        header_fields = json.loads(header_line)
        if header_fields["kind"] != _KIND:
            raise ValueError(f"kind is not {_KIND!r}")
        del header_fields["kind"]
        version = header_fields.pop("format")
        if version > CURRENT_FORMAT:
            raise InputError(f"{path} has format {version}; upgrade octave-port to read it")
        if version == CURRENT_FORMAT and header_fields.get("content") == CONTENT:
            return decoding.decode_recording(header_fields, payload)
        return _DECODERS[version](header_fields, payload)
    except InputError:
        raise
    except (*_GZIP_ERRORS, ValueError, LookupError, TypeError, RecursionError):
        raise InputError(f"{path} is not a recording, or is damaged; record it again") from None


def validate_recording_path(path: Path) -> None:
    """Raise an error unless `path` is absent, empty, or starts as a recording does."""
    validate_writable(path)
    if not path.exists() or not path.stat().st_size:
        return
    with suppress(*_GZIP_ERRORS), gzip.open(path) as file:
        if file.read(len(_SIGNATURE)) == _SIGNATURE:
            return
    raise InputError(f"{path} is not a recording, and will not be overwritten with one")


def create_size_limit_error(name: object) -> InputError:
    """Return the error for a recording past MAX_RECORDING_BYTES. `name` is a function or a path."""
    return InputError(
        f"{name}: the recording is past the limit of {MAX_RECORDING_BYTES:,} bytes unpacked; "
        "record fewer or smaller cases"
    )
