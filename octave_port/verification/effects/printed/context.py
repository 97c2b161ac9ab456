"""The words and brackets around a number, which tell what it is the counterpart of."""

import re
from bisect import bisect_left
from collections.abc import Hashable
from functools import lru_cache
from typing import NamedTuple

from octave_port.verification.effects.printed.tokens import (
    IMAGINARY,
    IN_NAME,
    INCIDENTAL,
    OPTIONAL,
    Tokens,
    share_precision,
)

# Only this many characters on each side of a number are read, so a long line costs linear time.
CONTEXT_WIDTH = 80
# The similarity of two numbers without words. It is below that of any shared word.
UNLABELLED_SIMILARITY = 0.001

_WORD = re.compile(r"(?<![\w.])[^\W\d]\w*")
_FILLER_WORDS = frozenset(
    {"ans", "array", "matrix", "diagonal", "permutation", "the", "is", "of", "are"}
    | {"in", "at", "to", "and", "with", "for"}
    | {"inf", "nan", "true", "false"}
)
_DIGITS = re.compile(r"(?<![\w.])[-+]?\d[\d.]*(?:[eE][-+]?\d+)?")
_SKELETON_PART = re.compile(r"[^\W\d]+|[#()\[\]{}^*/<>]")
_LIST_SEPARATOR = re.compile(r"[\s,;\[\]()+ij-]*")
_BRACKET = re.compile(r"[\[\]]")
_ELLIPSIS = re.compile(r"(?<=[\s\[])\.\.\.?(?=[\s,])")
_PANDAS_LABEL = re.compile(r"^(\d+) {2,}\S", re.MULTILINE)


class Context(NamedTuple):
    # The words between the previous number and this one, on the last line that has any.
    label: frozenset[str]
    line_words: frozenset[str]


@lru_cache(maxsize=4096)
def list_words(text: str) -> frozenset[str]:
    """Return the words of `text` in lower case, without those that any label may have."""
    return frozenset(_WORD.findall(text.lower())) - _FILLER_WORDS


def get_line(tokens: Tokens, index: int, width: int = CONTEXT_WIDTH) -> str:
    """Return the line of a token, up to `width` characters on each side of it."""
    text, start, end = tokens.text, tokens.starts[index], tokens.ends[index]
    before = text[max(start - width, 0) : start].rpartition("\n")[2]
    return before + text[start:end] + text[end : end + width].partition("\n")[0]


def get_separator(tokens: Tokens, index: int) -> str:
    """Return the text between a token and the number before it."""
    previous = index - 1
    while previous >= max(index - CONTEXT_WIDTH, 0) and tokens.flags[previous] & IN_NAME:
        previous -= 1
    start = tokens.starts[index]
    return tokens.text[
        max(tokens.ends[previous] * (previous >= 0), start - CONTEXT_WIDTH, 0) : start
    ]


def build_context(tokens: Tokens, index: int) -> Context:
    lines = get_separator(tokens, index).split("\n")
    label = list_words(lines[-1])
    if not label and not lines[-1].strip(" [(") and len(lines) > 1:
        # The first line is the rest of the previous number's, unless there is none.
        headings = reversed(lines[1 if index else 0 : -1])
        label = list_words(next(filter(str.strip, headings), ""))
    return Context(label, label | list_words(get_line(tokens, index)))


@lru_cache(maxsize=4096)
def measure_similarity(first: Context, second: Context) -> float:
    """Return 1 for the same words, 0 for none in common, and a little if neither has any."""
    if not (first.line_words or second.line_words):
        return UNLABELLED_SIMILARITY
    pairs = (first.label, second.label), (first.line_words, second.line_words)
    return sum(len(left & right) / (len(left | right) or 1) for left, right in pairs) / 2


def build_skeleton(tokens: Tokens, index: int) -> tuple[str, ...]:
    """Return the words, brackets and operators of a token's line, with `#` for each number."""
    line = _DIGITS.sub("#", get_line(tokens, index)).lower()
    return tuple(_SKELETON_PART.findall(re.sub(r"\b(?:true|false)\b", "#", line)))


def build_signature(tokens: Tokens, index: int) -> Hashable:
    """Return a key that is equal for the executions of one statement in a loop."""
    chunk_index = tokens.chunk_indices[index]
    chunk, (start, end) = (
        tokens.chunks[chunk_index],
        tokens.chunk_offsets[chunk_index : chunk_index + 2],
    )
    return (
        chunk.location,
        chunk.literals,
        list_words(tokens.text[start : min(end, start + CONTEXT_WIDTH)]),
    )


def build_slot(tokens: Tokens, index: int) -> Hashable:
    """Return a key that is equal for the numbers in one column of a statement's executions."""
    siblings = tokens.get_siblings(index)
    return tokens.get_chunk(index).location, index - siblings.start, len(siblings)


def continues_list(tokens: Tokens, index: int) -> bool:
    """Return whether only punctuation is between a token and the one before, in one execution."""
    return (
        0 < index < len(tokens)
        and tokens.chunk_indices[index - 1] == tokens.chunk_indices[index]
        and bool(_LIST_SEPARATOR.fullmatch(get_separator(tokens, index)))
    )


class ArrayLayout:
    """The bracketed arrays of one side's output. Creating it refines the flags and units."""

    def __init__(self, tokens: Tokens) -> None:
        # For each token: the index of the first token of its outermost brackets, or -1.
        self.array_starts = [-1] * len(tokens)
        # For an array with `...`, by the index of its first token after the head: its tail.
        self.elided_tails: dict[int, range] = {}
        self._tokens = tokens
        for chunk_index, offset in enumerate(tokens.chunk_offsets[:-1]):
            text = tokens.get_chunk_text(chunk_index)
            if "[" in text:
                self._find_arrays(text, offset)
            elif text.count("\n") > 1:
                self._find_row_labels(text, offset)

    def _select_tokens(self, start: int, end: int) -> range:
        starts = self._tokens.starts
        return range(bisect_left(starts, start), bisect_left(starts, end))

    def _find_arrays(self, text: str, offset: int) -> None:
        depth = start = 0
        for bracket in _BRACKET.finditer(text):
            if bracket[0] == "[":
                start = start if depth else bracket.start()
                depth += 1
            elif depth and not (depth := depth - 1):
                indices = self._select_tokens(offset + start, offset + bracket.start())
                self.array_starts[indices.start : indices.stop] = [indices.start] * len(indices)
                share_precision(self._tokens, indices)
                self._find_elision(text, offset, start, bracket.end())

    def _find_elision(self, text: str, offset: int, start: int, end: int) -> None:
        if ellipses := list(_ELLIPSIS.finditer(text, start, end)):
            middle = self._select_tokens(offset + ellipses[0].start(), offset + ellipses[-1].end())
            tail = self._select_tokens(offset + ellipses[-1].end(), offset + end)
            self.elided_tails[middle.start] = tail

    def _find_row_labels(self, text: str, offset: int) -> None:
        """Flag an index from 0 or 1, and the default column labels, of a DataFrame or a Series."""
        labels = list(_PANDAS_LABEL.finditer(text))
        if not labels or labels[0][1] not in ("0", "1"):
            return
        if _ELLIPSIS.search(text):
            self._find_elision(text, offset, labels[0].start(), len(text))
        elif any(label[1] != str(row) for row, label in enumerate(labels, int(labels[0][1]))):
            return
        tokens = self._tokens
        indices = [bisect_left(tokens.starts, offset + label.start()) for label in labels]
        header = self._select_tokens(offset, offset + labels[0].start())
        if [tokens.get_spelling(i) for i in header] == list(map(str, range(len(header)))):
            indices += header
        for index in indices:
            tokens.flags[index] |= INCIDENTAL

    def is_same_array(self, index: int, other_index: int) -> bool:
        """Return whether two tokens are parts of one bracketed array or of one complex number."""
        flags, later = self._tokens.flags, max(index, other_index)
        if abs(index - other_index) == 1 and flags[later] & IMAGINARY:
            return not flags[later - 1] & OPTIONAL
        return self.array_starts[index] == self.array_starts[other_index] >= 0
