"""Linear algebra."""

from octave_port.translate.analysis.sizes import ONE, create_unknown
from octave_port.translate.analysis.types import FLOAT, NUMBER, Type, create_int_type
from octave_port.translate.specializers.builtins.call import Call, builtin
from octave_port.translate.specializers.code import (
    Code,
    Several,
    matrix,
    not_bool,
    number_if_single,
    real,
)
from octave_port.translate.specializers.operators import AS_COLUMN


@builtin("inv inverse pinv")
def inverse(call: Call) -> Code:
    known = (x := real(call.arguments[0])).type
    rows, columns = (
        (known.columns, known.rows) if known.is_nonempty else (create_unknown(), create_unknown())
    )
    name = "pinv" if call.name == "pinv" else "inv"
    return Code(f"rt.{name}({x})", Type("matrix", rows, columns))


@builtin("det trace")
def determinant_or_trace(call: Call) -> Code:
    name = "linalg.det" if call.name == "det" else "trace"
    return Code(f"np.{name}({matrix(real(not_bool(call.arguments[0])))})", NUMBER)


@builtin("norm", 1, 2)
def norm(call: Call) -> Code:
    x, result = call.arguments[0], NUMBER.with_elements(FLOAT, 0)
    if len(call.nodes) == 1:
        plain = x.type.form == "matrix" and x.type.is_vector
        return Code(f"np.linalg.norm({x})" if plain else f"rt.norm({real(x)})", result)
    order = number_if_single(call.arguments[1])
    if order.type.form != "number" and call.text_at(1) not in ("fro", "inf", "Inf"):
        raise call.refuse("of this kind")
    return Code(f"rt.norm({real(x)}, {order})", result)


@builtin("dot", 2)
def dot(call: Call) -> Code:
    a, b = (real(each) for each in call.arguments)
    columns = ONE if ONE in a.type.shape and ONE in b.type.shape else create_unknown()
    return Code(f"rt.dot({a}, {b})", Type("matrix", ONE, columns))


@builtin("svd", outputs=3)
def svd(call: Call) -> Code | Several:
    rows, columns = (x := matrix(real(not_bool(call.arguments[0])))).type.shape
    if call.wanted <= 1:
        result = Type("matrix", rows if rows == columns else create_unknown(), ONE, low=0)
        return Code(f"np.linalg.svd({x}, compute_uv=False){AS_COLUMN}", result)
    shapes = [(rows, rows), (rows, columns), (columns, columns)]
    return Several(f"rt.svd({x})", tuple(Type("matrix", *shape) for shape in shapes))


@builtin("rank")
def rank(call: Call) -> Code:
    x = matrix(real(not_bool(call.arguments[0])))
    return Code(f"int(np.linalg.matrix_rank({x}))", create_int_type(create_unknown()))


@builtin("polyval", 2)
def polyval(call: Call) -> Code:
    coefficients, x = (matrix(real(not_bool(each))) for each in call.arguments)
    if not coefficients.type.is_vector:
        raise call.refuse("of coefficients that may not be a vector")
    return Code(f"np.polyval({coefficients.atom}.ravel(), {x})", x.type.with_elements())
