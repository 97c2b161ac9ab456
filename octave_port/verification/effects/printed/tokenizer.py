"""Find the numbers in the text that either language prints."""

import math
import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import lru_cache
from itertools import pairwise

from octave_port.execution.effects.model import PrintedText
from octave_port.verification.effects.printed.displays import (
    normalize_display,
    remove_function_text,
)
from octave_port.verification.effects.printed.formats import (
    NumberForm,
    Wording,
    count_known_decimals,
    parse_literals,
)
from octave_port.verification.effects.printed.tokens import (
    AFTER_DASH,
    AFTER_PLUS,
    IMAGINARY,
    IN_NAME,
    INCIDENTAL,
    NEGATIVE_TERM,
    PERCENT,
    WORDING,
    Tokens,
)

# An imaginary part below this fraction of the real one is rounding error.
NEGLIGIBLE_IMAGINARY_RATIO = 1e-12
# `format rat` is accurate to this fraction, or better.
MAX_FRACTION_ERROR = 1e-3
# A time drops the fraction of its second, so its error is up to twice that of rounding.
TRUNCATED_SECOND_UNIT = 1.999

# A double holds this many digits, so a longer string of bits is read one bit at a time.
MAX_EXACT_DIGITS = 15

_CURRENCY_SIGNS = frozenset("$€£¥")
_BIT_STRING = re.compile("(?!10+$)[01]+")
_MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split()  # noqa: SIM905
_WORD_VALUES = {"inf": math.inf, "infinity": math.inf, "true": 1.0, "false": 0.0}
_WORD = (
    r"(?:(?<![A-Za-z_])(?:[Ii]nf(?:inity)?|INF|NaN|nan|NAN|NA)(?=[ij]?(?!\w))"
    r"|(?<!\w)(?:True|False|(?:true|false)(?! -?[a-z\d]))_?(?!\w))"
)
_DATE = rf"\d{{4}}-\d\d-\d\d(?![\d.])|\d\d-(?:{'|'.join(_MONTHS)})-\d{{4}}"
_FRACTION_ROW = re.compile(r"^(?:\w+ =)?(?: +-?\d+)* *-?\d+/\d+(?: +-?\d+(?:/\d+)?)*$", re.M)


@lru_cache
def _compile_number_pattern(groups_thousands: bool, reads_fractions: bool) -> re.Pattern[str]:
    integer = r"\d{1,3}(?:[,_]\d{3})+(?!\d)|\d+" if groups_thousands else r"\d+"
    fraction = r"\d{1,15}/[1-9]\d{0,14}(?![\d.])" if reads_fractions else "(?!)"
    return re.compile(
        rf"(?=[\d.IiNnTtFf])(?:({_DATE}|\d\d?:\d\d:\d\d(?:\.\d+)?|{fraction}|{_WORD})"
        rf"|({integer}|(?<![\w.])(?=\.\d))(\.\d+|\.(?=[eE][-+]\d|[ij]\b|[^\w.]|$))?([eE][-+]?\d{{1,3}}(?!\d))?)",
        re.ASCII,
    )


def has_fractions(printed: Iterable[PrintedText]) -> bool:
    """Return whether Octave displayed a value under `format rat`."""
    return any(
        chunk.is_display
        and "/" in chunk.text
        and "/" not in "".join(chunk.literals)
        and _FRACTION_ROW.search(chunk.text)
        for chunk in printed
    )


def tokenize_output(
    printed: Iterable[PrintedText],
    *,
    is_python: bool,
    reads_fractions: bool = False,
    interleaves_pages: bool = False,
) -> Tokens:
    """Return the numbers of `printed`, without those of prompts."""
    tokens = Tokens()
    texts: list[str] = []
    merged_indices = []
    offset = 0
    for chunk in printed:
        text = "\n"
        if not chunk.is_prompt:
            text = remove_function_text(chunk.text) if chunk.is_display else chunk.text
            text = normalize_display(text, interleaves_pages=interleaves_pages)
        # A loop that prints one digit at a time writes one number, which its first execution gets.
        continues_digits = text.isdigit() and texts and texts[-1][-1:].isdigit()
        if continues_digits and chunk.location == tokens.chunks[-1].location:
            merged_indices.append(len(tokens.chunks))
        tokens.chunks.append(chunk)
        tokens.chunk_offsets.append(offset)
        texts.append(text)
        offset += len(text)
    tokens.text = "".join(texts)
    tokens.chunk_offsets.append(offset)
    for chunk_index in reversed(merged_indices):
        tokens.chunk_offsets[chunk_index] = tokens.chunk_offsets[chunk_index + 1]
    for chunk_index, (start, end) in enumerate(pairwise(tokens.chunk_offsets)):
        first_index = len(tokens.values)
        tokens.chunk_starts.append(first_index)
        wording = parse_literals(tokens.chunks[chunk_index].literals)
        pattern = _compile_number_pattern(wording.groups_thousands, reads_fractions)
        matches = pattern.finditer(tokens.text, start, end)
        _append_numbers(tokens, matches, chunk_index, wording, is_python)
        if len(tokens.values) > first_index:
            for fragment in _list_numbered_fragments(wording):
                _mark_fragment(tokens, fragment, first_index, end)
    tokens.chunk_starts.append(len(tokens))
    return tokens


def _append_numbers(
    tokens: Tokens,
    matches: Iterable[re.Match[str]],
    chunk_index: int,
    wording: Wording,
    is_python: bool,
) -> None:
    text, chunk = tokens.text, tokens.chunks[chunk_index]
    style = wording, is_python, chunk.min_decimals, chunk.is_display
    units: dict[tuple[object, ...], float] = _get_unit_cache(*style)
    for match in matches:
        special, integer, fraction, exponent = match.groups("")
        start, end = match.span()
        if len(integer) > MAX_EXACT_DIGITS and _BIT_STRING.fullmatch(match[0]):
            for offset, digit in enumerate(integer, start):
                tokens.append(float(digit), 0.0, 0, (offset, offset + 1), chunk_index)
            continue
        if special:
            value, unit = _parse_special(special)
        else:
            if wording.groups_thousands:
                integer = integer.replace(",", "").replace("_", "")
            value = float(integer + fraction + exponent)
            digits = integer.lstrip("0")
            integer_digits = len(digits) or len(fraction[1:].lstrip("0")) - len(fraction[1:])
            key = integer_digits, len(fraction), exponent, not value, fraction[-1:] == "0"
            if (unit := units.get(key, -1.0)) < 0:
                is_integer = fraction in ("", ".", ".0")
                decimals = len(fraction[1:])
                form = NumberForm(
                    integer_digits, decimals, bool(fraction), bool(exponent), *key[3:], is_integer
                )
                known_decimals = count_known_decimals(form, *style)
                power = int(exponent[1:] or 0) - known_decimals
                unit = units[key] = 10.0 ** min(power, 300)
        flags = 0
        before = text[start - 1 : start]
        if before == "-":
            is_glued = text[start - 2 : start - 1] not in " \t\n([,;=:+{"
            if is_glued and wording.has_dash(text[start - 2 : start + 1]):
                flags = AFTER_DASH
            else:
                is_term = is_glued or text[max(start - 3, 0) : start].startswith("+")
                value, start, flags = -value, start - 1, NEGATIVE_TERM * is_term
        elif before in _CURRENCY_SIGNS and text[start - 2 : start - 1] == "-":
            if not text[start - 3 : start - 2].isalnum():  # and not a range, such as $1-$5
                value, start = -value, start - 2
        elif before == " ":
            if not (sign := text[max(start - 12, 0) : start].rstrip(" ")[-1:]).isalnum():
                flags = AFTER_DASH if sign == "-" else AFTER_PLUS if sign == "+" else 0
        elif not (fraction or exponent) and (before.isalpha() or before == "_"):
            flags = _classify_suffix(text, start, wording)
        after = text[end : end + 2]
        if after[:1] == "%" or after == " %":
            flags |= PERCENT
        elif after[:1] in ("i", "j") and not after[1:].isalnum() and not flags & IN_NAME:
            value, flags = _read_imaginary_part(tokens, value, flags, start, chunk_index)
        if after == ",)" and before == "(":  # the shape of a vector, whose size in Octave has a 1
            tokens.append(1.0, 0.0, INCIDENTAL, (start, start), chunk_index)
            tokens.append(value, unit, flags, (start, end), chunk_index)
            tokens.append(1.0, 0.0, INCIDENTAL, (end, end), chunk_index)
        else:
            tokens.append(value, unit, flags, (start, end), chunk_index)


@lru_cache(maxsize=1024)
def _get_unit_cache(*_: object) -> dict[tuple[object, ...], float]:
    """Return the units by number form for one kind of statement, which a loop reuses."""
    return {}


def _parse_special(text: str) -> tuple[float, float]:
    """Return the value and unit of a word, a date as yyyymmdd, a time in seconds, or a fraction."""
    if text[0].isalpha():
        return _WORD_VALUES.get(text.lower().rstrip("_"), math.nan), 0.0
    if "/" in text:
        numerator, denominator = map(int, text.split("/"))
        value = numerator / denominator
        return value, 2 * min(denominator**-2, MAX_FRACTION_ERROR * value)
    if ":" in text:
        hours, minutes, seconds = map(float, text.split(":"))
        return 3600 * hours + 60 * minutes + seconds, 0.0 if "." in text else TRUNCATED_SECOND_UNIT
    first, month, last = text.split("-")
    if month in _MONTHS:
        return float(f"{last}{_MONTHS.index(month) + 1:02}{first}"), 0.0
    return float(first + month + last), 0.0


def _classify_suffix(text: str, start: int, wording: Wording) -> int:
    """Return the flags of an integer that follows a letter: none if a conversion printed it."""
    letter = text[start - 1]
    is_size = letter == "x" and text[start - 2 : start - 1].isdigit()
    is_converted = any(
        len(fragment) <= start and text.startswith(fragment, start - len(fragment))
        for fragment in wording.fragments
    )
    return 0 if is_size or is_converted else INCIDENTAL | IN_NAME


def _read_imaginary_part(
    tokens: Tokens, value: float, flags: int, start: int, chunk_index: int
) -> tuple[float, int]:
    """Return the value and flags of an imaginary part. Append a real part if there is none."""
    separator = tokens.text[max(tokens.ends[-1], start - 40) : start] if len(tokens) else "?"
    if flags & AFTER_DASH:
        value = -value
    is_signed = tokens.text[start] == "-"
    real_part = 0.0
    if separator.strip(" ") in ("+", "-") or (is_signed and not separator.strip(" ")):
        real_part = tokens.values[-1]
    else:
        tokens.append(0.0, 0.0, INCIDENTAL, (start, start), chunk_index)
    is_negligible = abs(value) <= NEGLIGIBLE_IMAGINARY_RATIO * abs(real_part) or not value
    return value, IMAGINARY | (INCIDENTAL if is_negligible else 0)


@lru_cache(maxsize=4096)
def _list_numbered_fragments(wording: Wording) -> list[str]:
    """Return the fragments that have a number among other text. A number alone is a value."""
    pattern = _compile_number_pattern(False, False)
    has_words = any(re.search(r"[^\W\d]", pattern.sub("", text)) for text in wording.fragments)
    return [
        fragment
        for fragment in wording.fragments
        if pattern.search(fragment)
        and (remainder := pattern.sub("", fragment).strip(" \n\t,;|-+"))
        and (has_words or remainder.strip(" \n\t,;|-+[]"))
    ]


def _mark_fragment(tokens: Tokens, fragment: str, first_index: int, end: int) -> None:
    """Flag the tokens from `first_index` on that lie inside an occurrence of `fragment`."""
    offset = tokens.chunk_offsets[tokens.chunk_indices[first_index]]
    while (offset := tokens.text.find(fragment, offset, end)) >= 0:
        index = bisect_right(tokens.starts, offset - 1, first_index)
        offset += len(fragment)
        while index < len(tokens) and tokens.ends[index] <= offset:
            tokens.flags[index] |= WORDING
            index += 1
