"""Build the errors for syntax that is invalid, unsupported or nested too deeply."""

from collections.abc import Sequence

from octave_port.syntax import nodes
from octave_port.syntax.lexing.tokens import Token
from octave_port.syntax.parser import parse
from octave_port.syntax.source import ErrorKind, OctaveSyntaxError
from octave_port.translate.ir import UnsupportedError
from octave_port.translate.limits import MAX_BRACKET_DEPTH

_CONSTRUCTS_BY_SYMBOL = {
    "{": "a cell array (`{`)",
    ".": "a struct field (`.`)",
    "++": "`++` inside an expression",
    "--": "`--` inside an expression",
}
_LEXICAL_ERROR_KINDS = (
    ErrorKind.INVALID_CHARACTER,
    ErrorKind.UNCLOSED_STRING,
    ErrorKind.UNMATCHED_BRACKET,
)


def build_construct_error(construct: str, line: int) -> UnsupportedError:
    """Return the error for valid Octave that is not translated."""
    return UnsupportedError(f"{construct} is not supported", line)


def build_symbol_error(module: nodes.Module, symbol: str, offset: int) -> UnsupportedError:
    """Return the error for the first `symbol` in `module` at or after `offset`.

    `symbol` is a key of `_CONSTRUCTS_BY_SYMBOL` or an assignment operator.
    """
    token = next(t for t in module.tokens if t.start >= offset and t.symbol == symbol)
    construct = _CONSTRUCTS_BY_SYMBOL.get(
        symbol, f"an assignment (`{symbol}`) inside an expression"
    )
    return build_construct_error(construct, module.get_line(token))


def build_bracket_depth_error(line: int) -> UnsupportedError:
    """Return the error for exceeding `MAX_BRACKET_DEPTH`."""
    return UnsupportedError(f"brackets nest more than {MAX_BRACKET_DEPTH} deep", line)


def build_syntax_error(module: nodes.Module, tokens: Sequence[Token] = ()) -> UnsupportedError:
    """Return the rejection for the first syntax error of `module`, in the statement `tokens`.

    An unsupported operator up to the error takes precedence: fixing the error would not suffice.
    """
    error = _find_first_error(module)
    assert error
    for token in tokens:
        is_unsupported = token.symbol in _CONSTRUCTS_BY_SYMBOL and token.start <= error.offset
        if is_unsupported or (token.symbol, token.start) == ("=", error.offset):
            return build_symbol_error(module, token.symbol, token.start)
    if error.kind is ErrorKind.BRACKET_DEPTH:
        # The parser's limit is higher than the translator's.
        return build_bracket_depth_error(error.line)
    return UnsupportedError(error.reason, error.line)


def has_lexical_error(module: nodes.Module) -> bool:
    """Return whether `module` has an invalid token, which makes its entire tree unreliable."""
    error = _find_first_error(module)
    return error is not None and error.kind in _LEXICAL_ERROR_KINDS


def _find_first_error(module: nodes.Module) -> OctaveSyntaxError | None:
    """Return the error of a strict parse, which unlike `module.errors` precedes any recovery."""
    if module.errors:
        try:
            parse(module.text)
        except OctaveSyntaxError as error:
            return error
    return None
