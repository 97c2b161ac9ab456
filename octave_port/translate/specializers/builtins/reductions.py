"""Functions that work along a dimension, whose direction in Octave depends on the shape."""

import math
from dataclasses import replace

from octave_port.translate import ir
from octave_port.translate.analysis.sizes import ONE, Size, create_unknown
from octave_port.translate.analysis.types import (
    BOOL,
    COMPLEX,
    FLOAT,
    MAX_LENGTH,
    NUMBER,
    Type,
    create_int_type,
)
from octave_port.translate.analysis.version_differences import Quirk
from octave_port.translate.specializers.builtins.call import Call, builtin
from octave_port.translate.specializers.builtins.elementwise import pairwise_extreme
from octave_port.translate.specializers.code import Code, Several, constant, matrix, not_bool, real
from octave_port.translate.specializers.operators import binary


class _Along:
    """The direction of a reduction, as far as it is known, and the shape that it leaves."""

    def __init__(self, call: Call, x: Code, dim: Code | None) -> None:
        known = self.known = x.type
        self.dim = dim
        self.axis: int | None = None
        if dim is not None:
            if real(dim).literal not in (None, 1, 2):
                raise call.refuse(f"along dimension {dim}")
            # Down the columns of `[]`, Octave finds one column.
            if dim.literal == 2 or (dim.literal == 1 and not known.may_be_0x0):
                self.axis = dim.literal - 1
        elif known.rows == ONE:
            self.axis = 1
        elif known.columns == ONE or known.rows.lower_bound >= 2:
            self.axis = 0
        # It leaves one number.
        self.total = known.is_vector if dim is None else self.shape == (ONE, ONE)

    @property
    def shape(self) -> tuple[Size, Size]:
        rows, columns = self.known.shape
        if self.axis is not None:
            return (ONE, columns) if self.axis == 0 else (rows, ONE)
        if self.dim is not None and self.dim.literal is None:
            return create_unknown(), create_unknown()
        return ONE, create_unknown(max(min(columns.lower_bound, 1), 0), one_or_size=columns)

    @property
    def filled(self) -> bool:
        """There is at least one element in the direction taken."""
        return (
            self.known.is_nonempty
            if self.axis is None
            else self.known.shape[self.axis].lower_bound >= 1
        )

    @property
    def dim_argument(self) -> str:
        return "" if self.dim is None else f", dim={self.dim}"

    def method(self, x: Code, name: str, element: Type, extra: str = "") -> Code | None:
        """NumPy's method, if the direction is known."""
        if self.total:
            return Code(f"{x.atom}.{name}()", element)
        if self.axis is None:
            return None
        text = f"{x.atom}.{name}(axis={self.axis}, keepdims=True{extra})"
        return Code(text, element.as_matrix(*self.shape))

    def runtime(self, name: str, arguments: str, element: Type, *, safe: bool = True) -> Code:
        """The runtime's function. An unsafe one gives other shapes when there are no elements."""
        if not (safe or self.known.is_nonempty):
            result = element.as_matrix(
                create_unknown(), create_unknown(), has_vector_shape=self.total
            )
        else:
            result = element.as_matrix(*((ONE, ONE) if self.total else self.shape))
        return Code(f"rt.{name}({arguments}{self.dim_argument})", result)


def _optional(call: Call, place: int) -> Code | None:
    return call.arguments[place] if place < len(call.nodes) else None


def _sign_of(known: Type, *, is_integral: bool = False) -> Type:
    kinds = COMPLEX if "complex" in known.kinds else FLOAT
    return NUMBER.with_elements(kinds, 0 if known.low >= 0 else -math.inf, is_integral=is_integral)


@builtin("sum prod", 1, 2)
def total(call: Call) -> Code:
    inner_names = ("sum", "sumsq") if call.name == "sum" else (call.name,)
    for name in inner_names if len(call.nodes) == 1 else ():
        inner = call.scope.builtin_arguments(call.nodes[0], name)
        if len(inner) == 1 or inner[1:] in ((ir.Number("1"),), (ir.Number("2"),)):
            x = matrix(call.scope.value(inner[0]))
            x = binary(".^", real(x), constant(2)) if name == "sumsq" else x
            # Twice over is the total of everything, whatever the shape.
            return _total(
                call, call.name, replace(x, type=replace(x.type, has_vector_shape=True)), None
            )
    return _total(call, call.name, call.arguments[0], _optional(call, 1))


def _total(call: Call, name: str, x: Code, dim: Code | None) -> Code:
    if x.type.form == "number":
        return not_bool(x)
    x = matrix(x)
    along = _Along(call, x, dim)
    if along.total and x.type.kinds == BOOL:
        return Code(
            f"{x.atom}.{name}()", replace(create_int_type(create_unknown()), is_native=False)
        )
    x = x if x.type.kinds == BOOL else not_bool(x)
    element = _sign_of(x.type, is_integral=x.type.is_integral)
    plain = along.method(x, name, element, ", dtype=float" if x.type.kinds == BOOL else "")
    return plain or along.runtime(name, str(x), element)


@builtin("sumsq meansq", 1, 2)
def squares(call: Call) -> Code:
    x = binary(".^", real(call.arguments[0]), constant(2))
    if call.name == "sumsq":
        return _total(call, "sum", x, _optional(call, 1))
    return _mean(call, x, _optional(call, 1))


@builtin("vecnorm", 1, 3)
def vector_norms(call: Call) -> Code:
    if len(call.nodes) > 1 and not call.is_blank(1) and call.arguments[1].literal != 2:
        raise call.refuse("of any order but 2")
    squared = binary(".^", real(call.arguments[0]), constant(2))
    total = _total(call, "sum", squared, _optional(call, 2))
    return Code(f"np.sqrt({total})", total.type.with_elements(FLOAT, 0))


@builtin("mean", 1, 2)
def mean(call: Call) -> Code:
    return _mean(call, call.arguments[0], _optional(call, 1))


def _mean(call: Call, x: Code, dim: Code | None) -> Code:
    x = matrix(x)
    along, element = _Along(call, x, dim), _sign_of(x.type)
    if along.filled and (plain := along.method(x, "mean", element)):
        return plain
    if (
        dim is None
        and not x.type.is_nonempty
        and call.scope.octave_has(Quirk.MEAN_OF_NO_ROWS_IS_EMPTY)
    ):
        return along.runtime("mean_of_octave7", str(x), element, safe=False)
    return along.runtime("mean", str(x), element)


@builtin("std var", 1, 3)
def spread(call: Call) -> Code:
    x = matrix(real(call.arguments[0]))
    along = _Along(call, x, _optional(call, 2))
    option = "" if len(call.nodes) == 1 else ", 0" if call.is_blank(1) else f", {call.arguments[1]}"
    return along.runtime(call.name, f"{x}{option}", NUMBER.with_elements(FLOAT, 0))


@builtin("median", 1, 2)
def median(call: Call) -> Code:
    x = matrix(real(call.arguments[0]))
    return _Along(call, x, _optional(call, 1)).runtime("median", str(x), _sign_of(x.type))


@builtin("any all", 1, 2)
def any_or_all(call: Call) -> Code:
    x = matrix(real(call.arguments[0]))
    along, element = _Along(call, x, _optional(call, 1)), NUMBER.with_elements(BOOL)
    plain = along.method(x, call.name, element) if x.type.kinds == BOOL else None
    return plain or along.runtime(call.name, str(x), element)


@builtin("nnz")
def count_nonzero(call: Call) -> Code:
    return Code(f"np.count_nonzero({real(call.arguments[0])})", create_int_type(create_unknown()))


@builtin("cumsum cumprod", 1, 2)
def running(call: Call) -> Code:
    x = matrix(real(not_bool(call.arguments[0])))
    along = _Along(call, x, _optional(call, 1))
    result = _sign_of(x.type, is_integral=x.type.is_integral).as_matrix(
        *x.type.shape, has_vector_shape=x.type.has_vector_shape
    )
    if along.axis is not None:
        return Code(f"{x.atom}.{call.name}(axis={along.axis})", result)
    return Code(f"rt.{call.name}({x}{along.dim_argument})", result)


@builtin("diff")
def differences(call: Call) -> Code:
    known = (x := matrix(real(not_bool(call.arguments[0])))).type
    axis = _Along(call, x, None).axis
    if axis is None or known.shape[axis].lower_bound < 2:
        return Code(
            f"rt.diff({x})",
            Type("matrix", create_unknown(), create_unknown(), has_vector_shape=known.is_vector),
        )
    result = Type("matrix", known.rows - (axis == 0), known.columns - (axis == 1))
    return Code(f"np.diff({x}, axis={axis})", result)


def _indices(longest: Size | None) -> Type:
    return replace(
        NUMBER.with_elements(FLOAT, 1, MAX_LENGTH, is_integral=True), symbolic_bound=longest
    )


@builtin("max min", 1, 3, outputs=2)
def extreme(call: Call) -> Code | Several:
    if len(call.nodes) == 2 and call.wanted <= 1:
        return pairwise_extreme(call)
    if len(call.nodes) == 2 or (len(call.nodes) == 3 and not call.is_blank(1)):
        raise call.refuse("of two arrays, with a dimension or an index,")
    known = (x := matrix(real(call.arguments[0]))).type
    along = _Along(call, x, _optional(call, 2))
    one_number = along.total and known.is_nonempty
    if call.wanted <= 1:
        if one_number:
            return Code(f"np.nan{call.name}({x})", known.as_element())
        return along.runtime(call.name, str(x), known.as_element(), safe=False)
    if one_number:
        name = "largest" if call.name == "max" else "smallest"
        return Several(
            f"rt.{name}({x})", (known.as_element(), create_int_type(create_unknown(1, known.count)))
        )
    best = along.runtime(f"{call.name}_with_index", str(x), known.as_element(), safe=False)
    longest = None if along.axis is None else known.shape[along.axis]
    return Several(best.text, (best.type, _indices(longest).as_matrix(*best.type.shape)))


@builtin("sort", 1, 3, outputs=2)
def sort(call: Call) -> Code | Several:
    known = (x := matrix(real(call.arguments[0]))).type
    mode = call.text_at(len(call.nodes) - 1)
    dims = call.arguments[1 : -1 if mode else None]
    if len(dims) > 1 or (mode or "ascend").lower() not in ("ascend", "descend"):
        raise call.refuse("with these options")
    along = _Along(call, x, dims[0] if dims else None)
    options = along.dim_argument + (", descend=True" if mode and mode.lower() == "descend" else "")
    if call.wanted <= 1:
        return Code(f"rt.sort({x}{options})", known)
    longest = None if along.axis is None else known.shape[along.axis]
    order = _indices(longest).as_matrix(*known.shape, has_vector_shape=known.has_vector_shape)
    return Several(f"rt.sort_with_index({x}{options})", (known, order))


@builtin("find", 1, 2, outputs=2)
def find(call: Call) -> Code | Several:
    known = (x := matrix(call.arguments[0])).type
    limit = "".join(f", {real(each)}" for each in call.arguments[1:])
    rows, columns = create_unknown(), create_unknown()
    if known.rows.lower_bound >= 2:
        columns = ONE
    elif known.rows == ONE and known.is_nonscalar:
        rows = ONE
    if call.wanted <= 1:
        return Code(
            f"rt.find({x}{limit})",
            _indices(known.count).as_matrix(rows, columns, has_vector_shape=True),
        )
    types = tuple(
        _indices(size).as_matrix(rows, columns, has_vector_shape=True) for size in known.shape
    )
    return Several(f"rt.find({x}{limit}, subscripts=True)", types)


@builtin("unique")
def unique(call: Call) -> Code:
    known = (x := matrix(real(call.arguments[0]))).type
    rows, columns = create_unknown(int(known.is_nonempty)), create_unknown(int(known.is_nonempty))
    if known.rows == ONE:
        rows = ONE
    elif known.columns == ONE:
        columns = ONE
    return Code(
        f"rt.unique({x})", known.as_matrix(rows, columns, has_vector_shape=known.is_nonempty)
    )


@builtin("intersect", 2)
def intersect(call: Call) -> Code:
    a, b = (real(not_bool(each)) for each in call.arguments)
    return Code(
        f"rt.intersect({a}, {b})",
        a.type.as_matrix(create_unknown(), create_unknown(), has_vector_shape=True),
    )
