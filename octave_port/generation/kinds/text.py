"""Generate text like that which course functions receive.

It is ASCII, because Octave counts bytes and Python counts characters. The reference may pass it to
a file function or a shell, so it has no path separator, wildcard, redirection or file extension.
"""

import re
import string
from collections.abc import Callable, Sequence
from typing import TypeVar

import numpy as np

_PUNCTUATION = ".,!:-_+=@#%'\"()"
# Every character that generated text may have, from the simplest to the least simple.
ALPHABET = string.ascii_lowercase + string.ascii_uppercase + string.digits + " " + _PUNCTUATION

# A word of dots alone, which names a directory, or a dot before a letter, as in `data.txt`.
_FILE_NAME_PATTERN = re.compile(r"""(?<![^\s'"(])\.+(?![^\s'")])|\.[A-Za-z]""")
# They include palindromes, anagrams, doubled letters, both ends of the alphabet and no vowels.
_WORDS = (
    *("a", "I", "an", "the", "of", "and", "is", "fox", "quick", "brown", "lazy", "zebra", "jazz"),
    *("hello", "world", "apple", "banana", "level", "noon", "racecar", "listen", "silent"),
    *("rhythm", "queue", "Mississippi", "bookkeeper", "Monday", "March", "well-known", "it's"),
)
# Small alphabets give repeats and matches: DNA, binary, hexadecimal, Roman numerals and brackets.
_CHARACTER_SETS = (
    *(string.ascii_lowercase, string.ascii_uppercase, string.ascii_letters, string.digits),
    *("ab", "ACGT", "01", "0123456789ABCDEF", "IVXLCDM", "()", "a ", "azAZ09", ALPHABET, ALPHABET),
)
# Mostly short, to be readable. A few exceed the alphabet and a typical field width.
_LENGTHS = (1, 1, 2, 2, 3, 3, 4, 5, 6, 8, 10, 13, 30)
_MAX_WORD_COUNT = 7
# A longer literal is a message, and not a value that an argument is compared with.
_MAX_LITERAL_LENGTH = 40
# How often a text derives from an earlier one of its case, and from a literal of the reference.
_RELATED_PROBABILITY = 0.35
_LITERAL_PROBABILITY = 0.3

Item = TypeVar("Item")


def is_safe_text(text: str) -> bool:
    """Return whether `text` is within ALPHABET and has no part that looks like a file name."""
    return set(text) <= set(ALPHABET) and not _FILE_NAME_PATTERN.search(text)


class TextGenerator:
    """Generates texts, some of which are or contain the `string_literals` of the reference."""

    def __init__(self, rng: np.random.Generator, string_literals: Sequence[str]) -> None:
        self._rng = rng
        self._literals = [
            literal
            for literal in string_literals
            if 0 < len(literal) <= _MAX_LITERAL_LENGTH and is_safe_text(literal)
        ]
        self._unused_literals = self._literals[::-1]

    def generate_text(self, earlier_texts: Sequence[str] = (), length: int | None = None) -> str:
        """Return a text, of `length` if there is one, that may derive from `earlier_texts`."""
        while True:
            text = self._generate_candidate(earlier_texts)
            if length is not None:
                text = (text * (length // max(len(text), 1) + 1))[:length]
            if is_safe_text(text) and length in (None, len(text)):
                return text

    def _generate_candidate(self, earlier_texts: Sequence[str]) -> str:
        if earlier_texts and self._rng.random() < _RELATED_PROBABILITY:
            return self._vary_text(self._choose_item(earlier_texts))
        if self._literals and self._rng.random() < _LITERAL_PROBABILITY:
            if self._unused_literals:
                return self._unused_literals.pop()
            return self._vary_text(self._choose_item(self._literals))
        generators: list[Callable[[], str]] = [
            lambda: "",
            *[self._generate_word, self._generate_sentence] * 2,
            *[self._generate_characters] * 4,
            self._generate_number,
            self._generate_padded_text,
            self._generate_palindrome,
            lambda: self._generate_word() * self._choose_item((2, 3)),
            lambda: "".join(c * self._choose_item((1, 2, 3)) for c in self._generate_word()),
        ]
        return self._choose_item(generators)()

    def _vary_text(self, text: str) -> str:
        """Return `text` itself, or a near miss: in another case or order, a part, or extended."""
        index = int(self._rng.integers(len(text) + 1))
        return self._choose_item(
            [
                *[text] * 6,
                *(text.upper(), text.swapcase(), text[::-1], text[:index], text[index:]),
                text[index : index + 1],
                text[:index] + self._choose_item(string.ascii_lowercase) + text[index + 1 :],
                f"{text} ",
                f"{self._generate_word()}{text}{self._generate_word()}{text}",
            ]
        )

    def _generate_word(self) -> str:
        word = self._choose_item(_WORDS)
        return self._choose_item([word, word, word, word.capitalize(), word.upper()])

    def _generate_sentence(self) -> str:
        word_count = self._rng.integers(1, _MAX_WORD_COUNT)
        separators = [self._choose_item((" ", " ", " ", ", ", ",")) for _ in range(word_count)]
        text = "".join(self._generate_word() + separator for separator in separators)
        return text + self._generate_word() + self._choose_item(("", "", ".", "!"))

    def _generate_characters(self) -> str:
        characters = list(self._choose_item(_CHARACTER_SETS))
        return "".join(self._rng.choice(characters, self._choose_item(_LENGTHS)))

    def _generate_number(self) -> str:
        number = self._rng.normal() * 10.0 ** self._rng.integers(4)
        return format(number, self._choose_item((".0f", ".0f", ".2f", "04.0f", ".1e")))

    def _generate_padded_text(self) -> str:
        """Return up to three words with leading, trailing or repeated spaces."""
        words = [self._generate_word() for _ in range(self._rng.integers(4))]
        text = (" " * self._choose_item((1, 2, 3))).join(words)
        return " " * self._choose_item((0, 1, 2)) + text + " " * self._choose_item((0, 1, 2))

    def _generate_palindrome(self) -> str:
        half = self._choose_item([self._generate_word, self._generate_characters])()
        text = half + half[::-1][self._choose_item((0, 1)) :]
        return self._choose_item([text, text, text.capitalize()])

    def _choose_item(self, items: Sequence[Item]) -> Item:
        return items[int(self._rng.integers(len(items)))]
