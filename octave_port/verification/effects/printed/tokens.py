"""The numbers of printed text, each with its precision and its role."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from octave_port.execution.effects.model import PrintedText

# Flags of a token. They are plain integers because an `IntFlag` is 50 times slower.
# In a literal of its statement.
WORDING = 1
# A suffix of a name, a row label of pandas, or a part of a complex number that is 0.
INCIDENTAL = 2
OPTIONAL = WORDING | INCIDENTAL
IMAGINARY = 4
PERCENT = 8
# After a dash that may be a minus sign or punctuation. The value is that without the sign.
AFTER_DASH = 16
AFTER_PLUS = 32
# A negative number whose sign the other side may print as a dash: `+ -2` or `1-2`.
NEGATIVE_TERM = 64
# A suffix of a name, which stays a part of the label of the next number.
IN_NAME = 128


@dataclass
class Tokens:
    """The numbers of one side, as parallel lists, and the text in which they are."""

    text: str = ""
    # The executions of statements, with the offset in `text` and the first token of each. Those
    # two lists have one more item, for the end.
    chunks: list[PrintedText] = field(default_factory=list)
    chunk_offsets: list[int] = field(default_factory=list)
    chunk_starts: list[int] = field(default_factory=list)
    values: list[float] = field(default_factory=list)
    # The place value of the last digit that is known.
    units: list[float] = field(default_factory=list)
    flags: list[int] = field(default_factory=list)
    starts: list[int] = field(default_factory=list)
    ends: list[int] = field(default_factory=list)
    chunk_indices: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.values)

    def get_chunk(self, index: int) -> PrintedText:
        return self.chunks[self.chunk_indices[index]]

    def get_siblings(self, index: int) -> range:
        """Return the indices of the tokens that the same execution printed."""
        chunk_index = self.chunk_indices[index]
        return range(self.chunk_starts[chunk_index], self.chunk_starts[chunk_index + 1])

    def get_chunk_text(self, chunk_index: int) -> str:
        return self.text[self.chunk_offsets[chunk_index] : self.chunk_offsets[chunk_index + 1]]

    def get_spelling(self, index: int) -> str:
        return self.text[self.starts[index] : self.ends[index]]

    def append(
        self, value: float, unit: float, flags: int, span: tuple[int, int], chunk: int
    ) -> None:
        self.values.append(value)
        self.units.append(unit)
        self.flags.append(flags)
        self.starts.append(span[0])
        self.ends.append(span[1])
        self.chunk_indices.append(chunk)


def share_precision(tokens: Tokens, indices: Iterable[int]) -> None:
    """Give `0.5` beside `0.123` the precision that both its decimals and its digits suggest."""
    units, values = tokens.units, tokens.values
    shown = [i for i in indices if units[i] and "." in tokens.get_spelling(i)]
    if len(shown) > 1:
        min_unit = min(units[i] for i in shown)
        min_ratio = min((units[i] / abs(values[i]) for i in shown if values[i]), default=0)
        for i in shown:
            units[i] = min(units[i], max(min_unit, 10 * min_ratio * abs(values[i])))
