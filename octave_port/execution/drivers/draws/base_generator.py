"""What the replacements of NumPy's and the standard library's generators have in common."""

import functools
import inspect
import sys
from collections.abc import Callable, Collection
from types import FrameType
from typing import Any, TypeVar

import numpy as np

from ..python_loader import LIBRARY_PREFIXES
from .streams import SharedStreams

Class = TypeVar("Class", bound=type)


class UnsharedArgumentsError(Exception):
    """Only the original method handles these arguments, which it may reject."""


class SharedGenerator:
    """A generator that reads the active streams, whichever object they are drawn through."""

    # The prefix of a method's name in the log.
    _label = "rng"
    # The seed that it was created with. It is applied at the first draw of each case, because a
    # program may create all its generators before it uses one.
    _seed_key: str | None = None
    _seeded_streams: SharedStreams | None = None

    @property
    def _streams(self) -> SharedStreams:
        streams = SharedStreams.active
        assert streams, "share_methods calls the original method unless there are active streams"
        if streams is not self._seeded_streams:
            self._seeded_streams = streams
            if self._seed_key:
                streams.apply_seed(f"{self._label}.seed", self._seed_key)
        return streams

    def _reseed(self, key: str | None) -> None:
        """Apply the seed `key` now, or in each later case if none is running."""
        streams = SharedStreams.active
        self._seed_key = None if streams else key
        if key and streams:
            streams.apply_seed(f"{self._label}.seed", key)

    def __reduce__(self) -> Any:
        """Make a copy, as by `copy.deepcopy`, a shared generator too."""
        return type(self), ()


def build_seed_key(family: str, seed: object) -> str | None:
    """Return a text that is equal for equal seeds of one `family` of generators, if it has one."""
    if isinstance(seed, np.ndarray | np.generic):
        seed = seed.tolist()
    return None if seed is None else f"{family} {seed!r}"


def share_methods(original: type, other_names: Collection[str]) -> Callable[[Class], Class]:
    """Return a decorator for a subclass of `original`, whose methods that draw become shared.

    A method that the subclass overrides falls back to the original, and the others always call it.
    Each such call is logged as unshared. The methods `other_names` do not draw, and are unchanged.
    """

    def decorate_class(subclass: Class) -> Class:
        for name, method in inspect.getmembers(original, callable):
            if not name.startswith("_") and name not in other_names:
                override = getattr(subclass, name)
                shared = None if override is method else override
                setattr(subclass, name, _build_method(name, method, shared))
        return subclass

    return decorate_class


def _build_method(
    name: str, original: Callable[..., Any], shared: Callable[..., Any] | None
) -> Callable[..., Any]:
    @functools.wraps(original)
    def call_method(self: SharedGenerator, *arguments: Any, **keywords: Any) -> Any:
        if not (streams := SharedStreams.active) or _is_importing_library(sys._getframe(1)):
            return original(self, *arguments, **keywords)
        if shared:
            try:
                return shared(self, *arguments, **keywords)
            except UnsharedArgumentsError:
                pass
        streams.log_unshared_call(f"{self._label}.{name}")
        SharedStreams.active = None  # the original may call other methods of `self`
        try:
            return original(self, *arguments, **keywords)
        finally:
            SharedStreams.active = streams

    return call_method


def _is_importing_library(frame: FrameType | None) -> bool:
    """Return whether `frame` serves a library's import, as when scipy.stats builds its examples."""
    while frame and frame.f_code.co_filename.startswith(LIBRARY_PREFIXES):
        if frame.f_code.co_name == "_find_and_load":
            return True
        frame = frame.f_back
    return False


class ReplacementType(type):
    """The type of a class that takes the public name of its last base class."""

    def __instancecheck__(cls, instance: object) -> bool:
        is_replacement = SharedGenerator in cls.__mro__ and cls.__module__.startswith(__package__)
        return type.__instancecheck__(cls.__bases__[-1] if is_replacement else cls, instance)
