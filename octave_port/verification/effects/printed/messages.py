"""Find where both sides print from a choice of messages, and choose differently."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeAlias

from octave_port.execution.effects.model import PrintedText
from octave_port.values.formatting import escape_text
from octave_port.verification.effects.findings import EffectKind, Finding, Status
from octave_port.verification.effects.judge import Judge
from octave_port.verification.effects.printed.formats import remove_conversions
from octave_port.verification.effects.printed.leaves import build_count_key

Words: TypeAlias = tuple[str, ...]

# A longer output of one statement is data, and has no message.
MAX_MESSAGE_LENGTH = 400
_WORD = re.compile(r"(?<![\w.])[^\W\d]+")
_NEGATIONS = frozenset({"not", "no", "non", "never", "cannot", "t"})
_AUXILIARIES = frozenset({"did", "didn", "does", "doesn", "is", "isn", "has", "was", "can", "to"})
# By the stem of a word: that of its opposite.
_OPPOSITES = {
    "diverg": "conver", "unstab": "stable", "failed": "passed", "fail": "pass", "failur": "succes",
    "incorr": "correc", "invali": "valid", "nonsin": "singul", "unequa": "equal", "odd": "even",
    "negati": "positi", "reject": "accept", "infeas": "feasib", "indepe": "depend",
}  # fmt: skip
_STEM_LENGTH = 6


class _Line(NamedTuple):
    words: Words
    text: str
    chunk: PrintedText


def compare_messages(
    expected: Sequence[PrintedText], actual: Sequence[PrintedText], judge: Judge
) -> list[Finding]:
    """Return a finding for each choice at which the port printed another message."""
    expected_lines, actual_lines = _list_lines(expected), _list_lines(actual)
    findings = []
    for expected_line, actual_line in _find_other_branches(expected_lines, actual_lines):
        reason = judge.describe_variation(build_count_key(expected_line.chunk.location))
        status = Status.NOT_COMPARED if reason else Status.DIFFERS
        findings.append(_build_finding(status, expected_line, actual_line, reason))
    reported = {finding.reference_location for finding in findings}
    return findings + [
        _build_finding(Status.NOTE, expected_line, actual_line, None)
        for expected_line, actual_line in _find_opposites(expected_lines, actual_lines)
        if expected_line.chunk.location not in reported
    ]


def _split_words(text: str) -> Words:
    return tuple(_WORD.findall(text.lower()))


def _list_lines(printed: Sequence[PrintedText]) -> list[_Line]:
    return [
        _Line(words, text, chunk)
        for chunk in printed
        if not chunk.is_prompt and len(chunk.text) <= MAX_MESSAGE_LENGTH
        for text in chunk.text.split("\n")
        if text and (words := _split_words(text))
    ]


def _find_other_branches(
    expected: list[_Line], actual: list[_Line]
) -> Iterator[tuple[_Line, _Line]]:
    """Yield the first line of each choice at which the port has the message of another branch."""
    choices = set()
    for literals, alternatives in {(c.literals, c.alternatives) for _, _, c in expected}:
        if alternatives:
            texts = (line for text in literals + alternatives for line in remove_conversions(text))
            choices.add(frozenset(map(_split_words, texts)))
    found = {}
    for choice in choices:
        expected_lines = [line for line in expected if line.words in choice]
        actual_lines = [line for line in actual if line.words in choice]
        # A port that rewords or omits some messages prints a subsequence of the reference's.
        remaining = (line.words for line in expected_lines)
        if not all(line.words in remaining for line in actual_lines):
            for expected_line, actual_line in zip(expected_lines, actual_lines, strict=False):
                if expected_line.words != actual_line.words:
                    found[expected_line.chunk.location] = expected_line, actual_line
                    break
    return iter(sorted(found.values(), key=lambda pair: pair[0].chunk.location or ()))


def _find_opposites(expected: list[_Line], actual: list[_Line]) -> Iterator[tuple[_Line, _Line]]:
    """Yield the lines of one side only that have the same claim, once affirmed and once denied."""
    expected_lines, actual_lines = (
        {line.words: line for line in reversed(lines)} for lines in (expected, actual)
    )
    claims = {_parse_claim(w): line for w, line in actual_lines.items() if w not in expected_lines}
    for words, line in reversed(expected_lines.items()):
        stems, is_denied = _parse_claim(words)
        if words not in actual_lines and (opposite := claims.get((stems, not is_denied))):
            yield line, opposite


def _parse_claim(words: Words) -> tuple[Words, bool]:
    stems, is_denied = [], False
    for word in words:
        stem = word[:_STEM_LENGTH]
        is_denied ^= stem in _OPPOSITES or word in _NEGATIONS
        if word not in _NEGATIONS and word not in _AUXILIARIES and word != "yes":
            stems.append(_OPPOSITES.get(stem, stem))
    return tuple(stems), is_denied


def _build_finding(status: Status, expected: _Line, actual: _Line, reason: str | None) -> Finding:
    expected_text, actual_text = (escape_text(line.text.strip()) for line in (expected, actual))
    message = reason or f'Octave prints "{expected_text}" and the port "{actual_text}"'
    locations = expected.chunk.location, actual.chunk.location
    return Finding(EffectKind.PRINTED, status, "a printed message", 0, *locations, message)
