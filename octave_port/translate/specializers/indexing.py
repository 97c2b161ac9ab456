"""Reading, storing and deleting parts of an array."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from octave_port.translate.analysis.sizes import ONE, ZERO, create_unknown, join_sizes
from octave_port.translate.analysis.types import BOOL, COMPLEX, FLOAT, Type, join_elements
from octave_port.translate.specializers.code import Code, matrix, number_if_single, numeric
from octave_port.translate.specializers.operators import transpose
from octave_port.translate.specializers.subscripts import Subscript


def read(base: Code, subscripts: Sequence[Subscript]) -> Code:
    if not subscripts:
        return base
    base = matrix(base)
    if len(subscripts) == 1:
        return _read_linear(base, subscripts[0])
    down, across = subscripts
    if down.form == across.form == "int":
        return Code(f"{base.atom}[{down.text}, {across.text}]", base.type.as_element())
    result = base.type.as_matrix(down.count, across.count)
    text = f"{base.atom}[{_block(down, across)}]"
    if {down.form, across.form} == {"int", "array"}:
        row, column = f"[{down.listed}, :]", f"[:, {across.listed}]"
        text = base.atom + (row + column if down.form == "int" else column + row)
    is_view = "array" not in (down.form, across.form)
    return Code(text, result, shares=base.shares if is_view else frozenset())


def _block(down: Subscript, across: Subscript) -> str:
    if {down.form, across.form} <= {"int", "array"}:
        return f"np.ix_({down.listed}, {across.listed})"
    # None puts back the dimension that an int drops, and is much quicker than a list of one.
    return ", ".join(
        f"{each.text}, None" if each.form == "int" else each.text for each in (down, across)
    )


def _read_linear(base: Code, index: Subscript) -> Code:
    known = base.type
    if index.form == "colon":
        if ONE in known.shape:
            return base if known.columns == ONE else transpose(base)
        return base.view('.reshape(-1, 1, order="F")', known.as_matrix(known.count, ONE))
    if index.source is None:
        return Code(base.atom + _element(known, index.text), known.as_element())
    given = index.source.type
    # A vector keeps its direction, but one element takes that of the index.
    certain = known.is_nonscalar or (index.form == "slice" and index.count.lower_bound >= 1)
    mask = "bool" in given.kinds
    if ONE in known.shape and certain and ONE in given.shape and (given.is_nonscalar or not mask):
        if known.columns == ONE:
            return base.view(f"[{index.text}]", known.as_matrix(index.count, ONE))
        return base.view(f"[:, {index.text}]", known.as_matrix(ONE, index.count))
    rows, columns = create_unknown(), create_unknown()
    if not mask and known.rows.lower_bound >= 2 and known.columns.lower_bound >= 2:
        rows, columns = given.shape
    elif not mask and known.rows == given.rows == ONE:
        rows, columns = ONE, given.columns
    elif not mask and known.columns == given.columns == ONE:
        rows, columns = given.rows, ONE
    result = known.as_matrix(rows, columns, has_vector_shape=given.is_vector or given.kinds == BOOL)
    return Code(f"rt.take({base}, {index.source})", result)


def _element(known: Type, place: str) -> str:
    if known.columns == ONE:
        return f"[{place}, 0]"
    return f"[0, {place}]" if known.rows == ONE else f".T.flat[{place}]"


@dataclass(frozen=True)
class Store:
    """`target = value` in Python, after which the variable has the type `result`."""

    target: str
    value: str
    result: Type


def store(variable: Code, subscripts: Sequence[Subscript], value: Code) -> Store:
    known, value = numeric(variable).type, number_if_single(numeric(value))
    element = _element_after(known, value.type)
    same_kind = known.form == "matrix" and (
        known.kinds == value.type.kinds == BOOL
        or (known.kinds == FLOAT and "complex" not in value.type.kinds)
    )
    if all(each.inside for each in subscripts) and known.is_nonempty:
        result = element.as_matrix(*known.shape, has_vector_shape=known.has_vector_shape)
        if same_kind and (plain := _plain_store(known, subscripts, value)):
            return Store(variable.text + plain[0], plain[1].text, result)
    else:
        result = _grown(known, subscripts, element)
    return Store(variable.text, f"rt.assign({variable}, {_where(subscripts)}, {value})", result)


def _element_after(known: Type, value: Type) -> Type:
    element = join_elements(known, value)
    # An array keeps its kind, unless it is new or the value is complex.
    kinds = known.kinds or value.kinds
    kinds |= COMPLEX if "complex" in value.kinds else kinds
    # Growth fills with zeros.
    low, high = min(element.low, 0), max(element.high, 1)
    return replace(element, kinds=kinds, low=low, high=high, symbolic_bound=None)


def _plain_store(known: Type, where: Sequence[Subscript], value: Code) -> tuple[str, Code] | None:
    """NumPy's own assignment, if it accepts exactly the values that Octave's does."""
    given = value.type
    if len(where) == 2:
        down, across = where
        if given.form == "number":
            both_arrays = down.form == across.form == "array"
            return f"[{_block(*where) if both_arrays else f'{down.text}, {across.text}'}]", value
        block = (down.count, across.count)
        if given.form == "matrix" and given.shape == block:
            return f"[{_block(down, across)}]", value
        if given.form == "matrix" and ONE in block and given.shape == block[::-1]:
            return f"[{_block(down, across)}]", transpose(value)
        return None
    index = where[0]
    if given.form == "number":
        mask = index.source
        if mask and mask.type.kinds == BOOL and mask.type.shape == known.shape:
            return f"[{matrix(mask)}]", value
        return ("[:]" if index.form == "colon" else _element(known, index.text)), value
    if given.form == "matrix" and ONE in known.shape and index.form != "int":
        if given.shape not in ((index.count, ONE), (ONE, index.count)):
            return None
        if known.columns == ONE:
            return f"[{index.text}]", value if given.columns == ONE else transpose(value)
        return f"[:, {index.text}]", value if given.rows == ONE else transpose(value)
    return None


def _grown(known: Type, where: Sequence[Subscript], element: Type) -> Type:
    if len(where) == 2:
        rows, columns = (
            size if each.inside and not known.may_be_0x0 else join_sizes(size)
            for each, size in zip(where, known.shape, strict=True)
        )
        return element.as_matrix(rows, columns)
    if known.rows == ONE or (known.rows == ZERO and where[0].form == "int"):
        return element.as_matrix(ONE, join_sizes(known.columns))
    if known.columns == ONE and known.rows.lower_bound >= 2:
        return element.as_matrix(join_sizes(known.rows), ONE)
    return element.as_matrix(
        join_sizes(known.rows), join_sizes(known.columns), has_vector_shape=known.is_vector
    )


def delete(variable: Code, subscripts: Sequence[Subscript]) -> Store:
    known = numeric(variable).type
    rows, columns, has_vector_shape = (
        create_unknown(),
        create_unknown(),
        len(subscripts) == 1 and known.is_vector,
    )
    if len(subscripts) == 2:
        down, across = subscripts
        if across.form == "colon":
            rows, columns = known.rows - 1 if down.form == "int" else rows, known.columns
        elif down.form == "colon":
            rows, columns = known.rows, known.columns - 1 if across.form == "int" else columns
    elif subscripts[0].form != "colon":
        if known.rows == ONE:
            rows = ONE
        elif known.columns == ONE and known.is_nonscalar:
            columns = ONE
    result = known.as_matrix(rows, columns, has_vector_shape=has_vector_shape)
    return Store(variable.text, f"rt.delete({variable}, {_where(subscripts)})", result)


def _where(subscripts: Sequence[Subscript]) -> str:
    texts = [_place(each) for each in subscripts]
    if any(each.form in ("colon", "slice") for each in subscripts):
        return f"np.s_[{', '.join(texts)}]"
    return texts[0] if len(texts) == 1 else f"({', '.join(texts)})"


def _place(index: Subscript) -> str:
    """`rt.assign` and `rt.delete` take no masks, and to them a bare `:` is Octave's colon."""
    if index.source and index.source.type.kinds == BOOL:
        return f"rt.positions({index.source})"
    return "0:" if index.form == "slice" and index.text == ":" else index.text
