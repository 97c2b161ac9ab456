"""Seeded random files. Set FUZZ_ROUNDS for a longer run."""

import os
import random

import numpy as np
import pytest

from octave_port.errors import InputError
from octave_port.runtime.load import decimal_mark, rows
from octave_port.runtime.load.formats import blocks

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "600"))
NOISE = [*"0123456789" * 2, *',,;;..\t\t  \n\n\r""#%-+eEx|\'\u00a0\ufeff\x0c\x1c−', "NaN", "1e999"]
TYPOS = ["", "abc", "NaN", "#N/A", "1O4", "l2", "5x", "1..2", "--3", "?", "$5", "n/a", "4-"]


def generate_file(rng):
    """Return the values, their cells, and a function that makes a file of cells."""
    separator, decimal = rng.choice(",;\t "), rng.choice(".,")
    group = rng.choice(["", "", "." if decimal == "," else ",", "\u00a0"])
    quote_all, end = rng.random() < 0.2, rng.choice(["\n", "\r\n", separator + "\n", "\n\n"])
    width = rng.randint(2, 5)
    column_formats = [(rng.choice([0, 1, 2, 4]), 10 ** rng.randint(0, 7)) for _ in range(width)]
    if group == "." and separator != ";":
        column_formats[0] = (
            2,
            100,
        )  # with no decimal comma anywhere, 1.234 would correctly be a decimal
    values = [
        [round(rng.uniform(-size / 4, size), decimals) for decimals, size in column_formats]
        for _ in range(rng.choice([3, 8, 40]))
    ]

    def format_cell(value, decimals):
        text = f"{value:,.{decimals}f}".translate({ord(","): group, ord("."): decimal})
        return f'"{text}"' if quote_all or separator in text else text

    cells = [
        [
            format_cell(value, column_format[0])
            for value, column_format in zip(row, column_formats, strict=True)
        ]
        for row in values
    ]
    preamble = [rng.choice(["", "% made in 2024, v1.5", "Measurements"])]
    if rng.randint(0, 1):
        preamble.append(separator.join(f"x{index}" for index in range(width)))
    return values, cells, lambda cells: end.join([*preamble, *map(separator.join, cells), ""])


def read_or_get_error(read_content, text):
    try:
        table = read_content(text)
    except InputError as error:
        return str(error)
    assert table.values.size and np.isfinite(table.values).all()
    assert table.names is None or len(table.names) == table.values.shape[1]
    return table.values.tolist(), table.names


def test_valid_file_is_read_exactly_or_rejected_as_ambiguous(read_content):
    rng, rejected_count = random.Random(1), 0
    for _ in range(ROUNDS):
        values, cells, format_file = generate_file(rng)
        result = read_or_get_error(read_content, format_file(cells))
        rejected_count += isinstance(result, str)
        assert "ambiguous" in result or result[0] == values, format_file(cells)
    assert rejected_count < 0.05 * ROUNDS


def test_one_invalid_cell_is_always_rejected(read_content):
    rng = random.Random(2)
    for _ in range(ROUNDS):
        _, cells, format_file = generate_file(rng)
        row = rng.choice([cells[0], rng.choice(cells)])
        row[rng.randrange(len(row))] = rng.choice(TYPOS)
        assert "line " in read_or_get_error(read_content, format_file(cells)), format_file(cells)


def test_fast_paths_agree_with_full_validation_on_corrupted_files(read_content):
    rng = random.Random(3)
    for _ in range(ROUNDS):
        _, cells, format_file = generate_file(rng)
        text = list(format_file(cells))
        for _ in range(rng.choice([1, 1, 3, 30])):
            start = rng.randrange(len(text) + 1)
            text[start : start + rng.randint(0, 2)] = rng.choices(NOISE, k=rng.randint(0, 2))
        text = "".join(text)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(blocks, "BLOCK_CHARACTERS", rng.choice([1, 60, 10_000]))
            fast_result = read_or_get_error(read_content, text)
            patch.setattr(rows, "_parse_simple_text", lambda *_: None)
            for module in rows, decimal_mark:
                patch.setattr(module, "mask_digits", lambda text: text.split("\n"))
            assert read_or_get_error(read_content, text) == fast_result, text


def test_random_bytes_give_table_or_input_error(read_content):
    rng = random.Random(4)
    starts = [b"", b"\xff\xfe", b"PK\x03\x04", b"# name: X\n# type: matrix\n# ndims: 2\n"]
    for _ in range(ROUNDS // 2):
        noise = "".join(rng.choices(NOISE, k=rng.randint(0, 25))).encode()
        assert read_or_get_error(
            read_content, rng.choice(starts) + rng.choice([noise, noise, rng.randbytes(9)])
        )
