"""The shared streams of one case. `octave_port_draw.m` is the Octave side."""

import math
from collections.abc import Hashable
from typing import ClassVar

import numpy as np

from ....values.model import Array, Shape
from .blocks import generate_block, generate_permutation
from .log import DrawLog, GetLocation

# In the order of their indices, which count from 1.
STREAM_NAMES = ("uniform", "normal", "permutation", "unshared")
# Octave copies the table for each new seed. A later seed acts as a new one each time.
MAX_BOOKMARKS = 1000
# A seed is one word of the Mersenne Twister's key.
SEED_COUNT = 2**32


class Stream:
    """A sequence of random numbers that depends only on `seed` and `name`, and a position in it."""

    def __init__(self, name: str, seed: int, get_location: GetLocation) -> None:
        self._seed, self._index = seed % SEED_COUNT, STREAM_NAMES.index(name) + 1
        self._is_normal = name == "normal"
        self.log = DrawLog(name, get_location)
        self._position = self._max_position = self._block_start = 0
        self._block: Array = np.empty(0)
        self._bookmarks: dict[Hashable, int] = {}

    def draw_scalar(self, function_name: str, distribution: str) -> float:
        self.log.add_call(function_name, distribution, ())
        offset = self._load_block()
        self._position += 1
        return self._block.item(offset)  # type: ignore[no-any-return]

    def draw_array(self, function_name: str, distribution: str, shape: Shape) -> Array:
        """Return the next values in column-major order, as Octave fills an array."""
        values = np.empty(math.prod(shape))
        if values.size:
            self.log.add_call(function_name, distribution, shape)
        filled_count = 0
        while filled_count < values.size:
            offset = self._load_block()
            part = self._block[offset : offset + values.size - filled_count]
            values[filled_count : filled_count + part.size] = part
            filled_count += part.size
            self._position += part.size
        return np.asarray(values.reshape(shape, order="F"), order="C")

    def draw_permutation(self, function_name: str, size: int, count: int) -> Array:
        """Return the first `count` of `size` shuffled indices. It takes one position."""
        key = [self._seed, self._index, self._position]
        if size:
            self.log.add_call(function_name, "permutation", (size,))
            self._position += 1
        return generate_permutation(key, size, count)

    def apply_seed(self, function_name: str, key: Hashable) -> None:
        """Return to the position at which `key` was first applied, or go on to unused values.

        So one side alone may seed, and a repeated seed still repeats the sequence.
        """
        self._max_position = max(self._max_position, self._position)
        position = self._bookmarks.get(key, self._max_position)
        if position != self._position:
            self.log.add_call(function_name, "seed", ())
            self._position = position
        self.add_bookmark(key)

    def add_bookmark(self, key: Hashable) -> None:
        if len(self._bookmarks) < MAX_BOOKMARKS:
            self._bookmarks[key] = self._position

    def _load_block(self) -> int:
        """Return the offset of the position in the block, which is replaced if it lacks it."""
        if not 0 <= self._position - self._block_start < len(self._block):
            self._block, self._block_start = generate_block(
                self._seed, self._index, self._is_normal, self._position
            )
        return self._position - self._block_start


class SharedStreams:
    """Every stream of one case."""

    # The streams that the replaced generators read. With None, they act as the originals.
    active: ClassVar["SharedStreams | None"] = None

    def __init__(self, seed: int, get_location: GetLocation) -> None:
        self.streams = [Stream(name, seed, get_location) for name in STREAM_NAMES]
        self.uniform, self.normal, self.permutation, self.unshared = self.streams
        self._saved_state_count = 0

    def apply_seed(self, function_name: str, key: Hashable) -> None:
        for stream in self.streams:
            stream.apply_seed(function_name, key)

    def save_state(self, key: Hashable) -> None:
        """Make `apply_seed` with `key` return to the current positions."""
        for stream in self.streams:
            stream.add_bookmark(key)

    def create_state_number(self) -> int:
        """Return a number that no earlier saved state of this case has."""
        self._saved_state_count += 1
        return self._saved_state_count

    def log_unshared_call(self, function_name: str) -> None:
        self.unshared.log.add_call(function_name, "unshared", ())
