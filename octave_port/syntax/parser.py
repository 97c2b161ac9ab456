"""Parse the text of a `.m` file into a syntax tree.

The grammar is the union of Octave 7, Octave 10 and course MATLAB. Checks that Octave makes while
parsing but that are not grammar, such as `break` outside a loop, are left to the caller.
"""

from contextlib import suppress

from octave_port.syntax.lexing.lexer import tokenize
from octave_port.syntax.lexing.tokens import Token
from octave_port.syntax.nodes import InvalidExpression, InvalidStatement, Module
from octave_port.syntax.parsing.definitions import FileParser
from octave_port.syntax.source import OctaveSyntaxError
from octave_port.syntax.traversal import walk


def parse(text: str) -> Module:
    """Return the tree of `text`, or raise `OctaveSyntaxError`.

    An invalid token anywhere in `text` is reported in preference to a grammar error.
    """
    tokens = tokenize(text, close_brackets=False)
    parser = FileParser(text, tokens, is_tolerant=False)
    try:
        return _build_module(parser, tokens)
    except OctaveSyntaxError:
        if invalid_token := next((token for token in tokens if token.kind == "invalid"), None):
            raise parser.build_lexical_error(invalid_token) from None
        if parser.symbol == "function":
            # A function can be defined inside a block. That is so rare that, if this reading
            # fails too, the first error is the more useful one.
            parser = FileParser(text, tokens, is_tolerant=False)
            parser.allows_functions_in_blocks = True
            with suppress(OctaveSyntaxError):
                return _build_module(parser, tokens)
        raise


def parse_tolerant(text: str) -> Module:
    """Return the tree of `text`, with an error node for each invalid statement or block header.

    Never raises for invalid syntax. `Module.errors` is empty exactly if `parse` succeeds, and
    `Function.error` is set for each function that contains an error node.
    """
    try:
        return parse(text)
    except OctaveSyntaxError:
        tokens = tokenize(text)
    module = _build_module(FileParser(text, tokens, is_tolerant=True), tokens)
    for function in module.functions:
        for node in walk(function):
            if isinstance(node, InvalidStatement | InvalidExpression):
                function.error = node.error
                break
    return module


def _build_module(parser: FileParser, tokens: list[Token]) -> Module:
    body, text = parser.parse_file(), parser.text
    return Module(body, text, tokens, parser.lines, parser.functions, parser.errors, end=len(text))
