"""Bind the shared generators to the names of the originals."""

import functools
import os
import random
import sys
import tempfile  # noqa: F401  It binds `random.Random` on import, and has to get the original.
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ..python_loader import LIBRARY_PREFIXES
from .numpy_generators import SharedNumpyGenerator, SharedRandomState, create_default_generator
from .standard_generator import SharedRandom
from .streams import SharedStreams

_GLOBAL_STATE, _GLOBAL_RANDOM = SharedRandomState(), SharedRandom()


def _log_system_draws(function_name: str, original: Callable[..., Any]) -> Callable[..., Any]:
    """Return a function that calls `original`, which reads the operating system's generator.

    A library's call is not logged, since it creates an identifier or a key.
    """

    @functools.wraps(original)
    def call_original(*arguments: Any, **keywords: Any) -> Any:
        frame = sys._getframe(1)
        while frame.f_back and frame.f_globals.get("__name__") in ("random", "secrets"):
            frame = frame.f_back
        if SharedStreams.active and not frame.f_code.co_filename.startswith(LIBRARY_PREFIXES):
            SharedStreams.active.log_unshared_call(function_name)
        return original(*arguments, **keywords)

    return call_original


def _list_replacements() -> Iterator[tuple[Any, str, Any]]:
    """Yield each module or class, one of its attributes, and the replacement of that."""
    for module, generator in ((np.random, _GLOBAL_STATE), (random, _GLOBAL_RANDOM)):
        for name in module.__all__:
            if hasattr(generator, name):
                yield module, name, getattr(generator, name)
    for name in ("ranf", "sample"):
        yield np.random, name, _GLOBAL_STATE.random_sample
    yield np.random, "RandomState", SharedRandomState
    yield np.random, "Generator", SharedNumpyGenerator
    yield np.random, "default_rng", create_default_generator
    yield np.random.mtrand, "_rand", _GLOBAL_STATE  # the default of SciPy and scikit-learn
    yield random, "Random", SharedRandom
    yield os, "urandom", _log_system_draws("os.urandom", os.urandom)
    for name in ("random", "getrandbits", "randbytes"):
        method = getattr(random.SystemRandom, name)
        yield random.SystemRandom, name, _log_system_draws("secrets or SystemRandom", method)


# The owner, the attribute's name, the original and the replacement.
_REPLACEMENTS = [(o, name, getattr(o, name), new) for o, name, new in _list_replacements()]
_REPLACEMENTS_BY_ID = {id(original): new for _, _, original, new in _REPLACEMENTS}


@contextmanager
def replace_generators() -> Iterator[None]:
    """Replace the generators within the block. A name that is imported there stays replaced."""
    if np.random.default_rng is create_default_generator:
        yield
        return
    for owner, name, _, replacement in _REPLACEMENTS:
        setattr(owner, name, replacement)
    try:
        yield
    finally:
        for owner, name, original, _ in _REPLACEMENTS:
            setattr(owner, name, original)


def replace_bound_generators(function: Callable[..., Any]) -> None:
    """Replace, for good, the generators that `function` obtained before `replace_generators`.

    They are found in its globals, closure and defaults, and in those of the functions there.
    """
    pending: list[Any] = [function]
    visited_ids = set()
    namespaces: list[dict[str, Any]] = []
    while pending:
        current = pending.pop()
        current = current.func if isinstance(current, functools.partial) else current
        if id(current) in visited_ids or not hasattr(current, "__globals__"):
            continue
        visited_ids.add(id(current))
        current = getattr(current, "__func__", current)
        namespaces += [current.__globals__, current.__kwdefaults__ or {}]
        pending += [current.__globals__.get(name) for name in current.__code__.co_names]
        current.__defaults__ = current.__defaults__ and tuple(map(_share, current.__defaults__))
        for cell in current.__closure__ or ():
            if cell != type(cell)():  # it is not empty
                cell.cell_contents = _share(cell.cell_contents)
                pending.append(cell.cell_contents)
    if statistics := sys.modules.get("scipy.stats"):
        base_class = statistics.rv_continuous.__base__
        namespaces += [vars(d) for d in vars(statistics).values() if isinstance(d, base_class)]
    for namespace in {id(namespace): namespace for namespace in namespaces}.values():
        if namespace.get("__package__") != __package__:
            namespace.update({name: _share(value) for name, value in namespace.items()})


def _share(value: Any) -> Any:
    """Return the shared counterpart of `value` if it is a generator or one's function."""
    if id(value) in _REPLACEMENTS_BY_ID:
        return _REPLACEMENTS_BY_ID[id(value)]
    for shared_class in (SharedRandomState, SharedNumpyGenerator, SharedRandom):
        if type(value) is shared_class.__bases__[-1]:
            return shared_class()
    return value
