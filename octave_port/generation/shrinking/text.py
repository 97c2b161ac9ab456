"""Propose shorter and simpler texts."""

import re
from collections.abc import Iterator
from itertools import chain, islice

from octave_port.generation.kinds.text import ALPHABET, is_safe_text

# The proposals for all the texts of a case: half of a round, which leaves room for its numbers.
_MAX_PROPOSALS = 150
# A long text has thousands of variants, of which few are duplicates.
_MAX_CANDIDATES = 1000
# The simplest characters of each class. "b" is the first that differs from "a", and no vowel.
_REPLACEMENTS = "abA0 "


def propose_texts(text: str, has_fixed_length: bool, text_count: int) -> Iterator[str]:
    """Yield shorter texts and then simpler ones, as the share of one of `text_count` texts."""
    shorter = [] if has_fixed_length else _propose_shorter_texts(text)
    variants = dict.fromkeys(islice(chain(shorter, _propose_simpler_texts(text)), _MAX_CANDIDATES))
    safe_variants = (variant for variant in variants if variant != text and is_safe_text(variant))
    return islice(safe_variants, _MAX_PROPOSALS // text_count)


def _propose_shorter_texts(text: str) -> Iterator[str]:
    """Yield `text` without a block, of ever smaller length, or without both of its ends."""
    middle = len(text) // 2
    yield from ("", text[1:-1], text[:1] + text[-1:], text[: middle - 1] + text[middle + 1 :])
    length = middle
    while length:
        yield from (text[:start] + text[start + length :] for start in range(0, len(text), length))
        length //= 2


def _propose_simpler_texts(text: str) -> Iterator[str]:
    """Yield `text` with a simpler character for a class, for each copy of one, or at one index."""
    yield "a" * len(text)
    yield text.lower()
    yield re.sub("[0-9]", "0", re.sub("[A-Z]", "A", re.sub("[a-z]", "a", text)))
    for index, character in enumerate(text):
        for replacement in _REPLACEMENTS:
            if ALPHABET.find(replacement) < ALPHABET.find(character):
                yield text.replace(character, replacement)
                yield text[:index] + replacement + text[index + 1 :]
