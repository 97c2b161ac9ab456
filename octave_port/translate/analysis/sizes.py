"""Represent sizes as polynomials, and prove inequalities such as `i <= m` or `n + 1 >= 2`."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import TypeAlias

from octave_port.translate.ir import UnsupportedError
from octave_port.translate.limits import MAX_SIZE_COEFFICIENT, MAX_SIZE_FACTORS

# Shape rules distinguish only an empty dimension, a length of 1, and a length of 2 or more.
_MAX_TRACKED_LOWER_BOUND = 2
_serials = itertools.count()


def allocate_serial() -> int:
    """Return a serial number that is less than that of every symbol created later."""
    return next(_serials)


@dataclass(eq=False)
class Symbol:
    """An integer whose value is determined at run time."""

    lower_bound: float = 0
    upper_bound: "Size | None" = None
    # If set, the symbol equals either 1 or this size, as the column count of `sum(X)` does.
    one_or_size: "Size | None" = None
    name: str = ""
    # The order of creation.
    serial: int = field(default_factory=allocate_serial)


Product: TypeAlias = tuple[Symbol, ...]


@dataclass(frozen=True)
class Size:
    """A polynomial in symbols. Sizes that compare equal are equal on every run."""

    terms: frozenset[tuple[Product, int]]

    @staticmethod
    def from_value(value: "int | Symbol | Size") -> "Size":
        """Return `value` as a polynomial."""
        if isinstance(value, Size):
            return value
        return _collect_terms([((value,), 1) if isinstance(value, Symbol) else ((), value)])

    def __add__(self, other: "Size | int") -> "Size":
        return _collect_terms([*self.terms, *Size.from_value(other).terms])

    def __sub__(self, other: "Size | int") -> "Size":
        return self + Size.from_value(other) * -1

    def __mul__(self, other: "Size | int") -> "Size":
        pairs = itertools.product(self.terms, Size.from_value(other).terms)
        return _collect_terms(
            (tuple(sorted(p + q, key=lambda symbol: symbol.serial)), a * b)
            for (p, a), (q, b) in pairs
        )

    @property
    def symbols(self) -> set[Symbol]:
        return {symbol for product, _ in self.terms for symbol in product}

    @property
    def offset(self) -> int:
        """The constant term."""
        return dict(self.terms).get((), 0)

    @property
    def constant(self) -> int | None:
        """The value, or None if it depends on a symbol."""
        return None if self.symbols else self.offset

    @property
    def symbol(self) -> Symbol | None:
        """The symbol that the polynomial consists of, or None for any other polynomial."""
        return next((symbol for symbol in self.symbols if self == Size.from_value(symbol)), None)

    def substitute(self, get_value: Callable[[Symbol], "Size"]) -> "Size":
        """Return the polynomial with each symbol replaced by `get_value(symbol)`."""
        total = ZERO
        for product, coefficient in self.terms:
            total += math.prod(map(get_value, product), start=Size.from_value(coefficient))
        return total

    @property
    def lower_bound(self) -> float:
        """A proven lower bound, or -inf."""
        if not self.symbols:
            return self.offset
        return max(self._bound_by_lower_bounds(), self._bound_by_upper_bounds())

    def _bound_by_lower_bounds(self) -> float:
        """Return the value at the symbols' lower bounds, or -inf unless it is the minimum."""
        if any(symbol.lower_bound == -math.inf for symbol in self.symbols):
            return -math.inf
        shifted = self.substitute(lambda symbol: Size.from_value(symbol) + int(symbol.lower_bound))
        is_increasing = all(coefficient > 0 for product, coefficient in shifted.terms if product)
        return shifted.offset if is_increasing else -math.inf

    def _bound_by_upper_bounds(self) -> float:
        """Return the lower bound with the newest subtracted symbol at its upper bound."""
        for symbol in sorted(self.symbols, key=lambda symbol: -symbol.serial):
            if (upper_bound := symbol.upper_bound) is not None and self._is_decreasing_in(symbol):
                break
        else:
            return -math.inf
        return self.substitute(
            lambda factor: upper_bound if factor is symbol else Size.from_value(factor)
        ).lower_bound

    def _is_decreasing_in(self, symbol: Symbol) -> bool:
        return all(
            coefficient < 0
            and (len(product) == 1 or all(factor.lower_bound >= 0 for factor in product))
            for product, coefficient in self.terms
            if symbol in product
        )

    def is_at_most(self, other: "Size | int") -> bool:
        """Return whether `self <= other` is proven."""
        return (Size.from_value(other) - self).lower_bound >= 0

    def is_newer_than(self, start_serial: int) -> bool:
        """Return whether any symbol was created after `start_serial`."""
        return any(symbol.serial > start_serial for symbol in self.symbols)


def _collect_terms(terms: Iterable[tuple[Product, int]]) -> Size:
    """Return the sum of `terms`. Raise `UnsupportedError` if it exceeds a size limit."""
    totals: Counter[Product] = Counter()
    factor_count = 0
    for product, coefficient in terms:
        totals[product] += coefficient
        factor_count += len(product)
        if factor_count > MAX_SIZE_FACTORS or abs(coefficient) > MAX_SIZE_COEFFICIENT:
            raise UnsupportedError("the sizes here are too large or too intricate to follow")
    return Size(frozenset(term for term in totals.items() if term[1]))


def create_unknown(
    lower_bound: float = 0, upper_bound: Size | None = None, one_or_size: Size | None = None
) -> Size:
    """Return a size that consists of a new symbol with these bounds."""
    return Size.from_value(
        Symbol(
            lower_bound if lower_bound == -math.inf else math.ceil(lower_bound),
            upper_bound,
            one_or_size,
        )
    )


def join_sizes(*sizes: Size) -> Size:
    """Return a new size that can equal any of `sizes`, with their common lower bound up to 2."""
    return create_unknown(
        max(min(_MAX_TRACKED_LOWER_BOUND, *(size.lower_bound for size in sizes)), 0)
    )


def broadcast_sizes(a: Size, b: Size) -> Size:
    """Return the length of an elementwise result, assuming that `a` and `b` are compatible."""
    for size, other in ((a, b), (b, a)):
        if other in (ONE, size) or (other.symbol and other.symbol.one_or_size == size):
            return size
    for size in (a, b):
        if size.lower_bound >= 2:
            return size
    return join_sizes(a, b)


ZERO = Size.from_value(0)
ONE = Size.from_value(1)
