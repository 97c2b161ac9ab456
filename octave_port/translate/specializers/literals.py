"""Numbers, ranges and bracketed matrices."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

from octave_port.translate.analysis.sizes import ONE, ZERO, Size, create_unknown
from octave_port.translate.analysis.types import (
    BOOL,
    COMPLEX,
    EMPTY,
    FLOAT,
    TEXT,
    Type,
    join_elements,
)
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.specializers.code import (
    Code,
    Level,
    as_int,
    constant,
    infix,
    number_if_single,
    numeric,
    real,
    shifted,
)
from octave_port.translate.specializers.operators import AS_ROW


def number(text: str) -> Code:
    if text[:2].lower() in ("0x", "0b"):
        raise UnsupportedError(f"`{text}` is an integer type in Octave, which is not supported")
    if text[-1] in "ijIJ":
        return Code(f"{number(text[:-1])}j", Type("number", kinds=COMPLEX, is_native=True))
    text = text.lower().replace("d", "e")
    value = float(text)
    if text.isdecimal() and value < 2**53:
        return constant(int(value))
    if math.isinf(value):
        return real_constant("np.inf", value)
    return real_constant(repr(value) if text.isdecimal() else text, value)


def real_constant(text: str, value: float) -> Code:
    low, high = (value, value) if math.isfinite(value) else (0, math.inf)
    return Code(
        text, Type("number", low=low, high=high, is_integral=value % 1 == 0, is_native=True)
    )


@dataclass(frozen=True)
class Run:
    """A range of ints with a constant step."""

    start: Code
    stop: Code
    step: int

    @property
    def length(self) -> Size:
        reach = (self.stop.type.value - self.start.type.value) * (1 if self.step > 0 else -1)
        if abs(self.step) == 1 and reach.lower_bound >= -1:
            return reach + 1
        return create_unknown(1 if reach.lower_bound >= 0 else 0)

    @property
    def ends(self) -> tuple[Type, Type]:
        """The lower bound, then the upper."""
        first, last = self.start.type, self.stop.type
        return (first, last) if self.step > 0 else (last, first)

    @property
    def element(self) -> Type:
        smallest, largest = self.ends
        value = create_unknown(smallest.low, upper_bound=largest.value)
        return replace(
            smallest, symbolic_bound=value, high=max(largest.high, smallest.low), is_native=True
        )

    def arguments(self, shift: int = 0) -> str:
        """For `range` or `np.arange`, with every element moved by `shift`."""
        start = shifted(self.start, shift)
        stop = shifted(self.stop, shift + (1 if self.step > 0 else -1))
        if self.step != 1:
            return f"{start}, {stop}, {self.step}"
        return f"{stop}" if start.literal == 0 else f"{start}, {stop}"


@dataclass(frozen=True)
class Progression:
    """`start:step:stop`."""

    start: Code
    stop: Code
    step: Code | None

    @property
    def run(self) -> Run | None:
        start, stop = as_int(self.start), as_int(self.stop)
        step = 1 if self.step is None else self.step.literal
        return Run(start, stop, step) if start and stop and step else None

    @property
    def row(self) -> Code:
        if run := self.run:
            bounded = replace(run.element, symbolic_bound=run.ends[1].value)
            text = f"np.arange({run.arguments()}, dtype=float){AS_ROW}"
            return Code(text, bounded.as_matrix(ONE, run.length))
        start, stop = real(self.start), real(self.stop)
        step = real(self.step or constant(1))
        result = Type("matrix", ONE, create_unknown()).with_elements(
            low=min(start.type.low, start.type.low if step.type.low > 0 else stop.type.low),
            is_integral=start.type.is_integral and step.type.is_integral and stop.type.is_integral,
        )
        return Code(f"rt.colon({start}, {stop}{f', step={step}' if self.step else ''})", result)


def bracketed(rows: Sequence[Sequence[Code]]) -> Code:
    pieces = [piece for row in rows for piece in row]
    if not pieces:
        return Code("np.zeros((0, 0))", EMPTY)
    if len(pieces) == 1:
        return pieces[0]
    if len(rows) == 1 and all(piece.type.form == "text" for piece in pieces):
        return reduce(lambda a, b: infix(a, "+", b, Level.SUM, TEXT), pieces)
    if all(numeric(piece).type.is_scalar for piece in pieces) and len(set(map(len, rows))) == 1:
        return _from_numbers([[number_if_single(piece) for piece in row] for row in rows])
    return _stack([_stack(row, axis=1) for row in rows], axis=0)


def _elements(pieces: Sequence[Code]) -> Type:
    element = reduce(join_elements, (piece.type for piece in pieces))
    if any("bool" not in piece.type.kinds for piece in pieces):
        return replace(element, kinds=element.kinds - BOOL | FLOAT)
    return element


def _from_numbers(rows: list[list[Code]]) -> Code:
    pieces = [piece for row in rows for piece in row]
    result = _elements(pieces).as_matrix(Size.from_value(len(rows)), Size.from_value(len(rows[0])))
    text = ", ".join(f"[{', '.join(map(str, row))}]" for row in rows)
    if result.kinds == BOOL or any(piece.type.kinds <= COMPLEX for piece in pieces):
        return Code(f"np.array([{text}])", result)
    if result.kinds == FLOAT:
        return Code(f"np.array([{text}], dtype=float)", result)
    return Code(f"rt.as_matrix([{text}])", result)


def _stack(pieces: Sequence[Code], axis: int) -> Code:
    if len(pieces) == 1:
        return pieces[0]
    types = [numeric(piece).type for piece in pieces]
    across = [each.shape[1 - axis] for each in types]
    filled = [each.shape[1 - axis] for each in types if each.is_nonempty]
    # Octave passes over empty pieces that do not fit, where NumPy fails.
    regular = len(set(across)) == 1 or len(filled) == len(types)
    if regular:
        along, width = sum((each.shape[axis] for each in types), ZERO), across[0]
    else:
        along = create_unknown(
            sum(min(each.shape[axis].lower_bound, 2) for each in types if each.is_nonempty)
        )
        width = filled[0] if filled else create_unknown()
    shape = (along, width) if axis == 0 else (width, along)
    result = _elements(pieces).as_matrix(*shape)
    name, listed = ("vstack", "hstack")[axis], ", ".join(map(str, pieces))
    if not regular or not any(each.kinds <= COMPLEX for each in types):
        return Code(f"rt.{name}({listed})", result)
    if axis == 0 or all(each.form == "matrix" for each in types):
        return Code(f"np.{name}([{listed}])", result)
    return Code(f"np.block([[{listed}]])", result)
