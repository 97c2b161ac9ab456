"""Define tokens, and the keywords and operators of the language."""

from typing import Literal, NamedTuple

TokenKind = Literal[
    "name",
    "field",  # a name after `.`
    "end_index",  # `end` inside an index
    "keyword",
    "number",
    "string",
    "word",  # an argument in command syntax
    "operator",  # also brackets, `,` and `;`
    "separator",  # whitespace that acts as `,` or `;` inside a matrix or cell literal
    "newline",  # a line ending that terminates a statement
    "comment",
    "block_comment",
    "continuation",  # `...` or `\` with the rest of its line
    "invalid",  # an unclosed string, an unmatched closing bracket or a stray character
    "end_of_file",
]


class Token(NamedTuple):
    """The source slice `text`, from offset `start` up to `end`."""

    kind: TokenKind
    text: str
    start: int
    end: int
    # A keyword, the standard spelling of an operator or separator, or "\n" for a newline.
    symbol: str = ""
    # The decoded content of a string, unclosed string or word; the text of a comment.
    value: str = ""


# The keyword that closes each block, besides `end`.
END_KEYWORDS = {
    "classdef": "endclassdef",
    "for": "endfor",
    "function": "endfunction",
    "if": "endif",
    "parfor": "endparfor",
    "spmd": "endspmd",
    "switch": "endswitch",
    "try": "end_try_catch",
    "unwind_protect": "end_unwind_protect",
    "while": "endwhile",
    "arguments": "endarguments",
    "enumeration": "endenumeration",
    "events": "endevents",
    "methods": "endmethods",
    "properties": "endproperties",
}
# Keywords directly inside a `classdef`, and ordinary names elsewhere.
CLASS_BLOCK_KEYWORDS = frozenset({"enumeration", "events", "methods", "properties"})
# Blocks whose lines declare a name with a size, a class and validators.
VALIDATION_BLOCK_KEYWORDS = frozenset({"arguments", "properties"})
CLOSING_KEYWORDS = frozenset({"end", *END_KEYWORDS.values()})
# Keywords that end a statement list.
BLOCK_TERMINATORS = CLOSING_KEYWORDS | {
    *("case", "catch", "else", "elseif", "otherwise", "until", "unwind_protect_cleanup")
}
JUMP_KEYWORDS = frozenset({"break", "continue", "return"})
RESERVED_KEYWORDS = frozenset(
    {*BLOCK_TERMINATORS, *JUMP_KEYWORDS, *END_KEYWORDS, "do", "global", "persistent"}
    - {*CLASS_BLOCK_KEYWORDS, "arguments"}
)

OPERATOR_PATTERN = (
    r"\.?(?:\*\*|[-+*/\\^])=|[|&=~!<>]=|\+\+|--|&&|\|\||\.?\*\*|\.[-+*/\\^']"
    r"|[-+*/\\^<>=&|~!:,;@.?]"
)
STANDARD_SPELLINGS = {
    **{"~": "!", "~=": "!=", "**": "^", ".**": ".^", ".+": "+", ".-": "-"},
    **{"**=": "^=", ".**=": ".^=", ".+=": "+=", ".-=": "-="},
}
ASSIGNMENT_OPERATORS = frozenset(
    {"=", "+=", "-=", "*=", "/=", "\\=", "^=", ".*=", "./=", ".\\=", ".^=", "|=", "&="}
)
PREFIX_OPERATORS = frozenset({"+", "-", "!", "++", "--"})

# A higher precedence binds more tightly. All binary operators associate to the left.
ASSIGNMENT_PRECEDENCE = 0
RANGE_PRECEDENCE = 6
PREFIX_PRECEDENCE = 9
# Transposes share this level, so `a^b'` is `(a^b)'`.
POWER_PRECEDENCE = 10
PRIMARY_PRECEDENCE = 11
BINARY_PRECEDENCE = {
    **{"||": 1, "&&": 2, "|": 3, "&": 4},
    **dict.fromkeys(["<", "<=", "==", "!=", ">=", ">"], 5),
    ":": RANGE_PRECEDENCE,
    **dict.fromkeys(["+", "-"], 7),
    **dict.fromkeys(["*", "/", "\\", ".*", "./", ".\\"], 8),
    **dict.fromkeys(["^", ".^"], POWER_PRECEDENCE),
}
