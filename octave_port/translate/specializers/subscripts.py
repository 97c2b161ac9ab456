"""One of Octave's indices as a 0-based NumPy one."""

from dataclasses import dataclass
from typing import Literal

from octave_port.translate.analysis.sizes import ONE, Size, create_unknown
from octave_port.translate.analysis.types import BOOL
from octave_port.translate.specializers.code import Code, as_int, number_if_single, numeric, shifted
from octave_port.translate.specializers.literals import Progression, Run


@dataclass(frozen=True)
class Subscript:
    """NumPy raises for any of these that is out of bounds, when reading."""

    form: Literal["colon", "int", "slice", "array"]
    text: str
    count: Size
    # It is certainly within the array, so that storing there cannot make it grow.
    inside: bool
    # The index as Octave has it, whose shape matters when it stands alone.
    source: Code | None = None

    @property
    def listed(self) -> str:
        """An int would drop its dimension."""
        return f"[{self.text}]" if self.form == "int" else self.text


def colon(length: Size) -> Subscript:
    return Subscript("colon", ":", length, inside=True)


def subscript(index: Code | Progression, length: Size) -> Subscript:
    """The index into a dimension of this length."""
    if isinstance(index, Progression):
        run = index.run
        if run and run.step > 0 and (found := _from_run(run, length, index.row)):
            return found
        index = index.row
    known = numeric(index).type
    if known.is_scalar and "bool" not in known.kinds:
        return _from_number(number_if_single(index), length)
    if "bool" not in known.kinds:
        inside = known.symbolic_bound is not None and known.symbolic_bound.is_at_most(length)
        return Subscript("array", f"rt.positions({index})", known.count, inside, index)
    inside = known.kinds == BOOL and known.count.is_at_most(length)
    count = create_unknown() if known.kinds == BOOL else create_unknown(upper_bound=known.count)
    if known.kinds == BOOL and known.form == "matrix" and known.is_vector and known.count == length:
        return Subscript("array", f"{index.atom}.ravel()", count, inside, index)
    return Subscript("array", f"rt.positions({index})", count, inside, index)


def _from_number(index: Code, length: Size) -> Subscript:
    whole = as_int(index)
    if whole is None:
        return Subscript("int", f"rt.position({index})", ONE, inside=False)
    inside = whole.type.value.is_at_most(length)
    if max(whole.type.low, whole.type.value.lower_bound) < 1:
        return Subscript("int", f"rt.position({index})", ONE, inside)
    from_end = _from_end(whole, length)
    text = str(shifted(whole, -1)) if from_end is None else str(from_end - 1)
    return Subscript("int", text, ONE, inside)


def _from_end(index: Code, length: Size) -> int | None:
    """-1 for `end - 1`."""
    distance = (index.type.value - length).constant
    return distance if index.literal is None and distance is not None and distance <= 0 else None


def _from_run(run: Run, length: Size, row: Code) -> Subscript | None:
    start, stop = run.start.type.value, run.stop.type.value
    inside = stop.is_at_most(length)
    from_end = 0 if stop == length else _from_end(run.stop, length)
    if inside and start.lower_bound >= 1 and (from_end is not None or stop.lower_bound >= 0):
        first = shifted(run.start, -1)
        last = run.stop if from_end is None else from_end or ""
        text = f"{'' if first.literal == 0 else first}:{last}"
        step = f":{run.step}" if run.step != 1 else ""
        return Subscript("slice", text + step, run.length, inside, row)
    if run.step == 1:
        return Subscript("array", f"rt.span({run.start}, {run.stop})", run.length, inside, row)
    return None
