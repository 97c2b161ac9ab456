"""Track the block context that decides whether a contextual keyword is a keyword."""

import re

from octave_port.syntax.lexing.tokens import (
    CLASS_BLOCK_KEYWORDS,
    CLOSING_KEYWORDS,
    END_KEYWORDS,
    VALIDATION_BLOCK_KEYWORDS,
)

CONTEXTUAL_KEYWORDS = CLASS_BLOCK_KEYWORDS | {"arguments"}
_ARGUMENTS_HEADER_TAIL = re.compile(r"[ \t]*+(?:\([\w, \t]*+\)[ \t]*+)?(?:[\r\n%#,;]|\Z)")


class KeywordContext:
    """The blocks that are open at the lexer's offset."""

    def __init__(self) -> None:
        self._open_blocks: list[str] = []
        # True from a `function` keyword to the first statement of its body.
        self.allows_arguments_block = False
        self.is_in_validation_block = False

    def is_keyword(self, word: str, text: str, offset: int) -> bool:
        """Return whether `word`, which starts a statement and ends at `offset`, opens a block."""
        if word == "arguments":
            return self.allows_arguments_block and bool(_ARGUMENTS_HEADER_TAIL.match(text, offset))
        return self._open_blocks[-1:] == ["classdef"]

    def record_keyword(self, keyword: str) -> None:
        """Update the context for `keyword`."""
        self.allows_arguments_block = keyword == "function"
        self.is_in_validation_block = keyword in VALIDATION_BLOCK_KEYWORDS
        if keyword in END_KEYWORDS:
            self._open_blocks.append(keyword)
        elif keyword in CLOSING_KEYWORDS and self._open_blocks:
            self.allows_arguments_block = self._open_blocks.pop() == "arguments"
