"""Parse each distinct source text once, and cache what is derived from that text alone."""

from functools import cached_property, lru_cache
from typing import NamedTuple

from octave_port.syntax import nodes
from octave_port.syntax.lexing.tokens import Token
from octave_port.syntax.parser import parse_tolerant
from octave_port.syntax.parsing.cursor import COMMENT_KINDS
from octave_port.syntax.source import decode_source
from octave_port.syntax.traversal import walk

# A tree takes up to 300 times the memory of its text, so few large files are cached.
MAX_SMALL_FILE_CHARACTERS = 10_000
MAX_CACHED_LARGE_FILES = 4
# Enough for the starter files that all submissions share, and for those being graded.
MAX_CACHED_SMALL_FILES = 256


class Call(NamedTuple):
    """`name(arguments)`, which can also index a variable, or a call in command syntax."""

    name: str
    arguments: list[nodes.Expression]


class SourceFile:
    """The tolerant parse of one text. Instances are shared, and must not be modified."""

    def __init__(self, text: str) -> None:
        self.module = parse_tolerant(text)

    @property
    def is_script(self) -> bool:
        """Whether it is neither a function file nor a class definition."""
        is_class = any(isinstance(node, nodes.ClassDefinition) for node in self.module.body)
        return not (self.module.main_function or is_class)

    @cached_property
    def code_tokens(self) -> list[Token]:
        """The tokens other than comments and continuations."""
        return [token for token in self.module.tokens if token.kind not in COMMENT_KINDS]

    @cached_property
    def names(self) -> frozenset[str]:
        """The names of variables and functions, including those in invalid statements."""
        return frozenset(token.text for token in self.module.tokens if token.kind == "name")

    @cached_property
    def all_nodes(self) -> list[nodes.Node]:
        """Every node of the tree, in source order."""
        return list(walk(self.module))

    @cached_property
    def calls(self) -> list[Call]:
        """Every call of a name with arguments or parentheses, in source order."""
        return [call for node in self.all_nodes if (call := match_call(node))]

    @cached_property
    def invalid_token_lists(self) -> list[list[Token]]:
        """The tokens of each statement or block header that has a syntax error."""
        if not self.module.errors:
            return []
        invalid_types = nodes.InvalidStatement, nodes.InvalidExpression
        return [node.tokens for node in self.all_nodes if isinstance(node, invalid_types)]

    @cached_property
    def comment_free_text(self) -> str:
        """The text without its comments, and with a space for each continuation."""
        text, fragments, offset = self.module.text, [], 0
        for token in self.module.tokens:
            if token.kind in COMMENT_KINDS:
                fragments.append(text[offset : token.start])
                if token.kind == "continuation":
                    fragments.append(" ")
                offset = token.end
        return "".join([*fragments, text[offset:]])


_parse_small_file = lru_cache(MAX_CACHED_SMALL_FILES)(SourceFile)
_parse_large_file = lru_cache(MAX_CACHED_LARGE_FILES)(SourceFile)


def parse_text(text: str) -> SourceFile:
    """Return the parse of `text`, from a bounded cache. Never raises for invalid syntax."""
    is_small = len(text) <= MAX_SMALL_FILE_CHARACTERS
    return _parse_small_file(text) if is_small else _parse_large_file(text)


def parse_content(content: bytes) -> SourceFile:
    """Return the parse of the `.m` file whose bytes are `content`."""
    return parse_text(decode_source(content))


def match_call(node: nodes.Node) -> Call | None:
    """Return `node` as a `Call`, or None if it is another construct."""
    if isinstance(node, nodes.Index) and isinstance(node.base, nodes.Name):
        return Call(node.base.name, node.arguments)
    if isinstance(node, nodes.Command):
        return Call(node.function.name, [*node.arguments])
    return None
