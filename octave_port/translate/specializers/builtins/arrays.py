"""Asking for sizes, and making and rearranging arrays."""

import math
from dataclasses import replace

from octave_port.translate import ir
from octave_port.translate.analysis.sizes import ONE, Size, create_unknown, join_sizes
from octave_port.translate.analysis.types import BOOL, BOOL_SCALAR, FLOAT, Type, create_int_type
from octave_port.translate.specializers.builtins.call import Call, builtin
from octave_port.translate.specializers.code import (
    Code,
    Several,
    as_int,
    constant,
    element_count,
    length_along,
    matrix,
    not_bool,
    number_if_single,
    numeric,
    real,
)
from octave_port.translate.specializers.literals import bracketed, real_constant
from octave_port.translate.specializers.operators import binary

_NAN = Code("np.nan", Type("number", is_native=True))
# The one element, and the array of a given shape.
_FILLS = {
    "zeros": (real_constant("0.0", 0), "np.zeros({})"),
    "ones": (real_constant("1.0", 1), "np.ones({})"),
    "false": (Code("False", BOOL_SCALAR), "np.zeros({}, dtype=bool)"),
    "true": (Code("True", BOOL_SCALAR), "np.ones({}, dtype=bool)"),
    "Inf": (real_constant("np.inf", math.inf), "np.full({}, np.inf)"),
    "inf": (real_constant("np.inf", math.inf), "np.full({}, np.inf)"),
    "NaN": (_NAN, "np.full({}, np.nan)"),
    "nan": (_NAN, "np.full({}, np.nan)"),
}


@builtin("size", 1, 2, outputs=2)
def size(call: Call) -> Code | Several:
    x = numeric(call.arguments[0])
    if len(call.nodes) == 2:
        dim = call.arguments[1].literal
        if dim is None or dim < 1 or call.wanted > 1:
            raise call.refuse("of a dimension that is not written as one positive number")
        return length_along(x, dim - 1) if dim <= 2 else constant(1)
    shape = f"{matrix(x).atom}.shape"
    if call.wanted == 2:
        return Several(shape, tuple(create_int_type(each, 0) for each in x.type.shape))
    result = Type("matrix", ONE, Size.from_value(2), low=0, is_integral=True)
    return Code(f"np.array([{shape}], dtype=float)", result)


@builtin("rows columns")
def rows_or_columns(call: Call) -> Code:
    return length_along(call.arguments[0], call.name == "columns")


@builtin("numel length")
def length(call: Call) -> Code:
    x = call.arguments[0]
    if x.type.form == "text":
        return Code(f"len({x})", create_int_type(create_unknown()))
    if call.name == "numel" or numeric(x).type.is_vector:
        return element_count(x)
    return Code(f"rt.length({x})", create_int_type(create_unknown(int(x.type.is_nonempty))))


@builtin("isempty isscalar")
def has_count(call: Call) -> Code:
    x = call.arguments[0]
    count = (
        Code(f"len({x})", create_int_type(create_unknown()))
        if x.type.form == "text"
        else element_count(x)
    )
    return binary("==", count, constant(int(call.name == "isscalar")))


@builtin("isrow iscolumn isvector")
def has_direction(call: Call) -> Code:
    row, column = (binary("==", length_along(call.arguments[0], n), constant(1)) for n in (0, 1))
    return {"isrow": row, "iscolumn": column, "isvector": binary("||", row, column)}[call.name]


@builtin("isequal", 2)
def is_equal(call: Call) -> Code:
    a, b = (matrix(each) for each in call.arguments)
    return Code(f"np.array_equal({a}, {b})", BOOL_SCALAR)


def _count(call: Call, node: ir.Expression) -> Code:
    code = call.scope.first_of(node)
    whole = as_int(code)
    if whole and max(whole.type.low, whole.type.value.lower_bound) >= 0:
        return whole
    return Code(f"rt.count({code})", create_int_type(create_unknown()))


def _shape(call: Call, nodes: tuple[ir.Expression, ...]) -> tuple[str, Size, Size]:
    """The tuple that `zeros(...)` means by these arguments."""
    if len(nodes) == 1:
        if len(inner := call.scope.builtin_arguments(nodes[0], "size")) == 1:
            like = matrix(call.scope.value(inner[0]))
            return f"{like.atom}.shape", *like.type.shape
        if (pair := _pair(call, nodes[0])) is None:
            given = call.scope.value(nodes[0])
            if not given.type.is_scalar:
                return f"rt.size({numeric(given)})", create_unknown(), create_unknown()
            side = _count(call, nodes[0])
            return f"({side}, {side})", side.type.value, side.type.value
        nodes = pair
    rows, columns = (_count(call, node) for node in nodes)
    return f"({rows}, {columns})", rows.type.value, columns.type.value


def _pair(call: Call, node: ir.Expression) -> tuple[ir.Expression, ...] | None:
    """The two numbers of `[m n]`."""
    match node:
        case ir.Literal(((_, _) as pair,)) if all(call.scope.value(n).type.is_scalar for n in pair):
            return pair
    return None


@builtin(" ".join(_FILLS), 0, 2)
def filled(call: Call) -> Code:
    element, template = _FILLS[call.name]
    if not call.nodes:
        return element
    shape, rows, columns = _shape(call, call.nodes)
    if rows == columns == ONE:
        return element
    return Code(template.format(shape), element.type.as_matrix(rows, columns))


@builtin("eye", 1, 2)
def eye(call: Call) -> Code:
    shape, rows, columns = _shape(call, call.nodes)
    square = len(call.nodes) == 1 and call.arguments[0].type.is_scalar
    sizes = str(_count(call, call.nodes[0])) if square else f"*{shape}"
    return Code(f"np.eye({sizes})", Type("matrix", rows, columns, low=0, high=1, is_integral=True))


@builtin("repmat", 2, 3)
def repmat(call: Call) -> Code:
    x = matrix(call.scope.value(call.nodes[0]))
    times = call.nodes[1:]
    if len(times) == 2 and not all(call.scope.value(node).type.is_scalar for node in times):
        listed = ", ".join(str(numeric(each)) for each in call.arguments)
        return Code(f"rt.repmat({listed})", x.type.as_matrix(create_unknown(), create_unknown()))
    shape, down, across = _shape(call, times)
    result = x.type.as_matrix(x.type.rows * down, x.type.columns * across)
    return Code(f"np.tile({x}, {shape})", result)


@builtin("reshape", 2, 3)
def reshape(call: Call) -> Code:
    x = matrix(call.scope.value(call.nodes[0]))
    nodes = _pair(call, call.nodes[1]) or call.nodes[1:] if len(call.nodes) == 2 else call.nodes[1:]
    if len(nodes) == 1 and len(call.scope.builtin_arguments(nodes[0], "size")) == 1:
        shape, rows, columns = _shape(call, nodes)
        return x.view(f'.reshape({shape}, order="F")', x.type.as_matrix(rows, columns))
    given = [numeric(call.scope.value(node)) for node in nodes]
    sizes = []
    for node, code in zip(nodes, given, strict=True):
        if node == ir.Literal(()):
            sizes.append(constant(-1))
        elif (size := as_int(code)) and size.type.value.lower_bound >= 0:
            sizes.append(size)
    if len(sizes) != 2:
        text = f"rt.reshape({x}, {', '.join(map(str, given))})"
        return Code(text, x.type.as_matrix(create_unknown(), create_unknown()), shares=x.shares)
    rows, columns = (create_unknown() if n.literal == -1 else n.type.value for n in sizes)
    text = f'.reshape({sizes[0]}, {sizes[1]}, order="F")'
    return x.view(text, x.type.as_matrix(rows, columns))


@builtin("horzcat vertcat", 1, 100)
def concatenate(call: Call) -> Code:
    pieces = call.arguments
    return bracketed([pieces] if call.name == "horzcat" else [[piece] for piece in pieces])


@builtin("fliplr flipud")
def flip(call: Call) -> Code:
    x = matrix(call.arguments[0])
    return Code(f"np.{call.name}({x})", x.type, shares=x.shares)


def _with_zeros(known: Type) -> Type:
    return replace(known, low=min(known.low, 0), high=max(known.high, 0), symbolic_bound=None)


@builtin("triu tril", 1, 2)
def triangle(call: Call) -> Code:
    x = matrix(call.arguments[0])
    offset = "".join(f", {as_int(k) or f'rt.whole({k})'}" for k in call.arguments[1:])
    return Code(f"np.{call.name}({x}{offset})", _with_zeros(x.type))


@builtin("diag", 1, 2)
def diag(call: Call) -> Code:
    known = (x := matrix(call.arguments[0])).type
    element = _with_zeros(known)
    if len(call.nodes) == 1 and ONE in known.shape:
        return Code(f"np.diagflat({x})", element.as_matrix(known.count, known.count))
    rows, columns = create_unknown(), create_unknown()
    if len(call.nodes) == 1 and known.rows == known.columns and known.is_nonempty:
        rows, columns = known.rows, ONE
    listed = ", ".join(str(numeric(each)) for each in call.arguments)
    return Code(f"rt.diag({listed})", element.as_matrix(rows, columns))


@builtin("linspace", 2, 3)
def linspace(call: Call) -> Code:
    given = [real(number_if_single(numeric(each))) for each in call.arguments]
    if any(each.type.is_nonscalar for each in given):
        raise call.refuse("of arrays")
    points = given[2].type if len(given) == 3 else constant(100).type
    count = points.value if points.is_int and points.low >= 0 else create_unknown()
    return Code(f"rt.linspace({', '.join(map(str, given))})", Type("matrix", ONE, count))


@builtin("full")
def full(call: Call) -> Code:
    nodes = call.scope.builtin_arguments(call.nodes[0], "sparse")
    if len(nodes) not in (3, 5):
        return numeric(call.arguments[0])
    given = [real(call.scope.value(node)) for node in nodes]
    if given[2].type.kinds & BOOL:
        raise call.refuse("of a logical sparse matrix")
    sizes = [as_int(each) for each in given[3:]] or [None, None]
    rows, columns = (n.type.value if n else create_unknown() for n in sizes)
    text = f"rt.scatter({', '.join(map(str, given))})"
    return Code(text, Type("matrix", rows, columns, low=0 if given[2].type.low >= 0 else -math.inf))


@builtin("kron", 2)
def kron(call: Call) -> Code:
    a, b = (matrix(real(not_bool(each))) for each in call.arguments)
    rows, columns = a.type.rows * b.type.rows, a.type.columns * b.type.columns
    return Code(f"np.kron({a}, {b})", Type("matrix", join_sizes(rows), join_sizes(columns), FLOAT))


@builtin("vec")
def vec(call: Call) -> Code:
    return call.scope.value(ir.Apply(call.nodes[0], (ir.Colon(),)))


@builtin("ndims")
def ndims(call: Call) -> Code:
    numeric(call.arguments[0])
    return constant(2)


@builtin("sub2ind", 3)
def sub2ind(call: Call) -> Code:
    shape, rows, columns = (real(each) for each in call.arguments)
    result = matrix(rows).type.with_elements(FLOAT, 1, is_integral=True)
    return Code(f"rt.sub2ind({shape}, {rows}, {columns})", result)


@builtin("accumarray", 2, 3)
def accumarray(call: Call) -> Code:
    given = [real(each) for each in call.arguments]
    columns = ONE if len(given) == 2 and given[0].type.columns == ONE else create_unknown()
    result = Type(
        "matrix", create_unknown(), columns if given[0].type.is_nonempty else create_unknown()
    )
    return Code(f"rt.accumarray({', '.join(map(str, given))})", result)


@builtin("ismember", 2)
def is_member(call: Call) -> Code:
    x, pool = matrix(call.arguments[0]), numeric(call.arguments[1])
    return Code(f"np.isin({x}, {pool})", x.type.with_elements(BOOL))
