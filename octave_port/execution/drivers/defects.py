"""Tell an exception that rejects an input from one that shows a defect in the code."""

import dis
import re

_DEFECT_TYPES = (
    AttributeError,
    ImportError,
    MemoryError,
    NameError,
    NotImplementedError,
    RecursionError,
    SyntaxError,
)
# The interpreter raises these for a value that is not an integer, not real or not a scalar.
_CONVERSION_ERROR = re.compile(
    r"cannot be interpreted as an integer|arrays can be converted to|'complex(128)?'|not complex"
)
# Libraries that check keyword arguments themselves imitate the interpreter's message.
_SIGNATURE_ERROR = re.compile(r"\(\) got (an unexpected keyword argument|multiple values for)")


def is_defect(error: BaseException) -> bool:
    """Return whether `error` says that the code is wrong, whatever input reached it.

    A `TypeError` is a defect unless a `raise` statement or a conversion of a value caused it.
    """
    if not isinstance(error, TypeError):
        return isinstance(error, _DEFECT_TYPES)
    if _SIGNATURE_ERROR.search(str(error)):
        return True
    return not (is_from_raise_statement(error) or _CONVERSION_ERROR.search(str(error)))


def is_from_raise_statement(error: BaseException) -> bool:
    """Return whether a `raise` or `assert` statement raised `error`, and not an operation."""
    innermost = error.__traceback__
    assert innermost, "the error has been raised"
    while innermost.tb_next:
        innermost = innermost.tb_next
    return innermost.tb_frame.f_code.co_code[innermost.tb_lasti] == dis.opmap["RAISE_VARARGS"]
