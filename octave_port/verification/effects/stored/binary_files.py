"""Read MAT files, images and audio from the bytes that a run wrote."""

import io
import math
import warnings
from collections.abc import Callable
from typing import Any, NamedTuple, TypeVar

import numpy as np

from octave_port.values.model import MAX_DEPTH, Array, CellArray, CharArray, Opaque, Struct, Value
from octave_port.values.python_objects import from_python
from octave_port.verification.effects.stored.mat_limits import check_mat_limits

# Decoding takes memory in proportion, however small the compressed file is.
MAX_PIXEL_COUNT = 2**24
# Three minutes of stereo sound at 44.1 kHz. Each sample becomes a double.
MAX_SAMPLE_COUNT = 2**24
# Encoders of a lossy format differ, so only these are compared by value.
LOSSLESS_IMAGE_FORMATS = ("PNG", "BMP", "TIFF", "PPM", "GIF")
# One side may truncate to an integer where the other rounds.
IMAGE_RESOLUTION = 1.0
# In steps of the sample type: truncation, and a scale of 32767 in place of 32768.
AUDIO_RESOLUTION = 2.0

_TIFF_TILE_SIZE_TAGS = (322, 323)
_T = TypeVar("_T")


class Signal(NamedTuple):
    """The pixels of an image, or the samples of a sound."""

    # What an entry is: "pixel" or "sample".
    entry_name: str
    values: Array
    resolution: float
    sample_rate: int = 0


def _try_reading(read: Callable[[io.BytesIO], _T], content: bytes) -> _T | None:
    """Return what `read` makes of `content`, or None if it is not a valid file of that format."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return read(io.BytesIO(content))
    except Exception:  # each decoder raises its own assortment of types on other bytes
        return None


def read_mat_variables(content: bytes) -> dict[str, Value] | None:
    """Return the variables of a MAT file, or None if `content` is not one.

    Raise `MatLimitError` if they are too large.
    """
    from scipy.io import loadmat

    try:
        check_mat_limits(content)
    except ValueError:
        return None
    if b"\0" not in content or (variables := _try_reading(loadmat, content)) is None:
        return None
    return {
        name: _convert_mat_value(v, 0) for name, v in variables.items() if not name.startswith("__")
    }


def _convert_mat_value(value: Any, depth: int) -> Value:
    """Return a value of `loadmat` as the Python port would hold it."""
    if depth >= MAX_DEPTH:
        return Opaque("container")
    if not isinstance(value, np.ndarray) or value.dtype.kind not in "OUV":
        return from_python(value)
    if value.dtype.kind == "U":
        rows = value.ravel().tolist()
        return from_python(rows) if len(rows) > 1 else CharArray.from_text("".join(rows))
    items: tuple[Value, ...]
    if names := value.dtype.names:
        items = tuple(
            Struct((1, 1), {name: (_convert_mat_value(item[name], depth + 1),) for name in names})
            for item in value.ravel("F")
        )
        if len(items) == 1:
            return items[0]
    else:
        items = tuple(_convert_mat_value(item, depth + 1) for item in value.ravel("F"))
    return CellArray(value.shape, items)


def read_signal(content: bytes) -> Signal | None:
    """Return the values of a WAV file or of an image in a lossless format, within the limits."""
    return _try_reading(_read_audio if content[8:12] == b"WAVE" else _read_image, content)


def _read_image(file: io.BytesIO) -> Signal | None:
    """Return rows of RGBA pixels, or of levels if they have more than 8 bits."""
    from PIL import Image

    with Image.open(file, formats=LOSSLESS_IMAGE_FORMATS) as image:
        if image.width * image.height > MAX_PIXEL_COUNT or getattr(image, "is_animated", False):
            return None
        tile_size = (getattr(image, "tag_v2", {}).get(tag, 0) for tag in _TIFF_TILE_SIZE_TAGS)
        if math.prod(tile_size) > MAX_PIXEL_COUNT:  # a tile may be larger than its image
            return None
        pixels = np.asarray(image if image.mode[0] in "IF" else image.convert("RGBA"))
    if pixels.ndim == 3 and (pixels[..., 3] == 255).all():
        is_gray = (pixels[..., :3] == pixels[..., :1]).all()
        pixels = pixels[..., 0] if is_gray else pixels[..., :3]
    return Signal("pixel", pixels.astype(np.float32), IMAGE_RESOLUTION * (pixels.dtype.kind != "f"))


def _read_audio(file: io.BytesIO) -> Signal | None:
    """Return a column of samples from -1 to 1 for each channel."""
    from scipy.io import wavfile

    sample_rate, samples = wavfile.read(file)
    if samples.size > MAX_SAMPLE_COUNT:
        return None
    values = (samples[:, None] if samples.ndim == 1 else samples).astype(float)
    if samples.dtype.kind == "f":
        return Signal("sample", values, float(np.finfo(samples.dtype).eps), sample_rate)
    # SciPy pads 24-bit samples to 32 bits, so those have the resolution of the shorter type.
    scale, step = 2.0 ** (8 * samples.itemsize - 1), 256 if samples.itemsize == 4 else 1
    values = values / scale - (samples.dtype.kind == "u")
    return Signal("sample", values, AUDIO_RESOLUTION * step / scale, sample_rate)
