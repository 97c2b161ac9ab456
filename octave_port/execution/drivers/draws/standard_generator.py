"""A replacement for the standard library's `random.Random`."""

import bisect
import math
from collections.abc import Sequence
from itertools import accumulate
from random import Random
from typing import Any

from .base_generator import (
    ReplacementType,
    SharedGenerator,
    UnsharedArgumentsError,
    build_seed_key,
    share_methods,
)
from .numpy_methods import MAX_INTEGER_RANGE
from .streams import SharedStreams


@share_methods(Random, ("seed", "getstate", "setstate"))
class SharedRandom(SharedGenerator, Random, metaclass=ReplacementType):
    _label = "random"

    def __init__(self, x: Any = None) -> None:
        Random.seed(self, x)
        self._seed_key = build_seed_key("standard", x)

    def seed(self, a: Any = None, version: int = 2) -> None:
        Random.seed(self, a, version)
        self._reseed(build_seed_key("standard", a))

    def getstate(self) -> Any:
        if SharedStreams.active:
            # A state of the original identifies the positions, so it has to be a new one.
            Random.seed(self, self._streams.create_state_number())
            self._streams.save_state(f"state {hash(Random.getstate(self))}")
        return Random.getstate(self)

    def setstate(self, state: Any) -> None:
        Random.setstate(self, state)
        self._reseed(f"state {hash(state)}")

    def random(self) -> float:
        return self._streams.uniform.draw_scalar("random.random", "uniform")

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self._streams.uniform.draw_scalar("random.uniform", "uniform")

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        return mu + sigma * self._streams.normal.draw_scalar("random.gauss", "normal")

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        return mu + sigma * self._streams.normal.draw_scalar("random.normalvariate", "normal")

    def expovariate(self, lambd: float = 1.0) -> float:
        fraction = self._streams.uniform.draw_scalar("random.expovariate", "exponential")
        return -math.log(fraction) / lambd

    def randrange(self, start: Any, stop: Any = None, step: Any = 1) -> int:
        if not all(hasattr(bound, "__index__") for bound in (start, stop or 0, step)):
            raise UnsharedArgumentsError
        integers = range(start) if stop is None else range(start, stop, step)
        return int(self._choose_item("random.randrange", integers))

    def randint(self, a: Any, b: Any) -> int:
        if not (hasattr(a, "__index__") and hasattr(b, "__index__")):
            raise UnsharedArgumentsError
        return int(self._choose_item("random.randint", range(a, b + 1)))

    def choice(self, seq: Any) -> Any:
        return self._choose_item("random.choice", seq)

    def choices(
        self, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
    ) -> list[Any]:
        stream, count = self._streams.uniform, len(population)
        if weights is None and cum_weights is None:
            fractions = stream.draw_array("random.choices", "integer", (max(k, 0),))
            return [population[int(fraction * count)] for fraction in fractions]
        totals = list(accumulate(weights) if cum_weights is None else cum_weights)
        if len(totals) != count or not (count and 0 < totals[-1] < math.inf):
            raise UnsharedArgumentsError
        levels = stream.draw_array("random.choices", "weighted", (max(k, 0),)) * totals[-1]
        return [population[bisect.bisect_left(totals, level, hi=count - 1)] for level in levels]

    def shuffle(self, x: Any) -> None:
        indices = self._streams.permutation.draw_permutation("random.shuffle", len(x), len(x))
        for index, item in enumerate([x[source] for source in indices]):
            x[index] = item

    def sample(self, population: Any, k: int, *, counts: Any = None) -> list[Any]:
        if counts or not (isinstance(population, Sequence) and 0 <= k <= len(population)):
            raise UnsharedArgumentsError
        indices = self._streams.permutation.draw_permutation("random.sample", len(population), k)
        return [population[index] for index in indices.tolist()]

    def _choose_item(self, function_name: str, items: Sequence[Any]) -> Any:
        is_oversized = isinstance(items, range) and items[MAX_INTEGER_RANGE:]
        if is_oversized or not len(items):
            raise UnsharedArgumentsError
        return items[int(self._streams.uniform.draw_scalar(function_name, "integer") * len(items))]
