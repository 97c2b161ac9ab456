"""Replacements for NumPy's `RandomState`, `Generator` and `default_rng`."""

from typing import Any

import numpy as np
from numpy.random import PCG64, BitGenerator, Generator, RandomState, SeedSequence

from .base_generator import ReplacementType, UnsharedArgumentsError, build_seed_key, share_methods
from .numpy_methods import NumpyMethods
from .streams import SharedStreams


@share_methods(RandomState, ("seed", "get_state", "set_state"))
class SharedRandomState(NumpyMethods, RandomState, metaclass=ReplacementType):
    _label = "np.random"

    def __init__(self, seed: Any = None) -> None:
        RandomState.__init__(self, seed)
        self._seed_key = _build_key("legacy", seed)

    def seed(self, seed: Any = None) -> None:
        RandomState.seed(self, seed)
        self._reseed(_build_key("legacy", seed))

    def get_state(self, legacy: Any = True) -> Any:
        if SharedStreams.active:
            # A state of the original identifies the positions, so it has to be a new one.
            RandomState.seed(self, [self._streams.create_state_number()])
            self._streams.save_state(self._build_state_key())
        return RandomState.get_state(self, legacy)

    def set_state(self, state: Any) -> None:
        RandomState.set_state(self, state)
        self._reseed(self._build_state_key())

    def _build_state_key(self) -> str:
        state: Any = RandomState.get_state(self, legacy=False)
        return f"state {state['state']}"

    def rand(self, *sizes: Any) -> Any:
        return self._draw_uniform("rand", sizes or None)

    def randn(self, *sizes: Any) -> Any:
        return self._draw_normal("randn", sizes or None)

    def random(self, size: Any = None) -> Any:
        return self._draw_uniform("random", size)

    def random_sample(self, size: Any = None) -> Any:
        return self._draw_uniform("random_sample", size)

    def standard_normal(self, size: Any = None) -> Any:
        return self._draw_normal("standard_normal", size)

    def standard_exponential(self, size: Any = None) -> Any:
        return self._draw_exponential("standard_exponential", size)

    def randint(self, low: Any, high: Any = None, size: Any = None, dtype: Any = int) -> Any:
        return self._draw_integers("randint", low, high, size, dtype)

    def random_integers(self, low: Any, high: Any = None, size: Any = None) -> Any:
        low, high = (1, low) if high is None else (low, high)
        return self._draw_integers("random_integers", low, high, size, int, includes_high=True)

    def permutation(self, x: Any) -> Any:
        return self._permute_items("permutation", x, 0)

    def shuffle(self, x: Any) -> None:
        self._shuffle_items(x, 0)

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        if np.ndim(a) > 1:
            raise UnsharedArgumentsError
        return self._choose_items(a, size, replace, p, 0)


@share_methods(Generator, ("spawn",))
class SharedNumpyGenerator(NumpyMethods, Generator, metaclass=ReplacementType):
    def __init__(self, bit_generator: BitGenerator | None = None) -> None:
        Generator.__init__(self, bit_generator or PCG64())
        self._seed_key = _build_key("generator", bit_generator)

    def random(self, size: Any = None, dtype: Any = None, out: Any = None) -> Any:
        return _store_result(self._draw_uniform("random", _get_size(size, out)), dtype, out)

    def standard_normal(self, size: Any = None, dtype: Any = None, out: Any = None) -> Any:
        return _store_result(self._draw_normal("standard_normal", _get_size(size, out)), dtype, out)

    def standard_exponential(
        self, size: Any = None, dtype: Any = None, method: str = "zig", out: Any = None
    ) -> Any:
        values = self._draw_exponential("standard_exponential", _get_size(size, out))
        return _store_result(values, dtype, out)

    def integers(
        self,
        low: Any,
        high: Any = None,
        size: Any = None,
        dtype: Any = np.int64,
        endpoint: bool = False,
    ) -> Any:
        return self._draw_integers("integers", low, high, size, dtype, bool(endpoint))

    def permutation(self, x: Any, axis: int = 0) -> Any:
        return self._permute_items("permutation", x, axis)

    def shuffle(self, x: Any, axis: int = 0) -> None:
        self._shuffle_items(x, axis)

    def choice(
        self,
        a: Any,
        size: Any = None,
        replace: bool = True,
        p: Any = None,
        axis: int = 0,
        shuffle: bool = True,
    ) -> Any:
        return self._choose_items(a, size, replace, p, axis)


def create_default_generator(seed: Any = None) -> Generator:
    """Replace `np.random.default_rng`."""
    if isinstance(seed, Generator) and isinstance(seed, NumpyMethods):
        return seed
    if seed is None or isinstance(seed, Generator | RandomState):
        return SharedNumpyGenerator()
    return SharedNumpyGenerator(seed if isinstance(seed, BitGenerator) else PCG64(seed))


def _build_key(family: str, seed: Any) -> str | None:
    if isinstance(seed, BitGenerator):
        sequence = seed.seed_seq
        seed = (
            (sequence.entropy, sequence.spawn_key) if isinstance(sequence, SeedSequence) else None
        )
    return build_seed_key(family, seed)


def _get_size(size: Any, out: Any) -> Any:
    return size if out is None else out.shape


def _store_result(values: Any, dtype: Any, out: Any) -> Any:
    """Return `values` with `dtype`, in the array `out` if there is one."""
    if out is not None:
        out[...] = values
        return out
    return values if dtype is None else np.dtype(dtype).type(values)
