"""Generation of text, classes, choices, optional arguments and `given` entries."""

import tracemalloc
from collections import Counter

import numpy as np
import pytest

from octave_port.generation.generator import generate_samples
from octave_port.spec.parser import parse_input_spec
from octave_port.values.model import Opaque


def list_samples(line, count=300, **options):
    return list(generate_samples(parse_input_spec(line), count, 0, **options))


def list_entries(line):
    return np.concatenate([np.ravel(sample.case[0]) for sample in list_samples(line)])


def test_text_covers_the_forms_that_string_functions_branch_on():
    pairs = [[a.text for a in sample.case] for sample in list_samples("s in text, t in text")]
    texts = [text for pair in pairs for text in pair]
    assert "" in texts
    for predicate in (
        str.isdigit,
        str.isupper,
        str.islower,
        lambda text: text.startswith(" "),
        lambda text: text.endswith(" "),
        lambda text: "  " in text.strip(),
        lambda text: len(text.split()) > 3 and text.endswith("."),
        lambda text: len(set(text)) > 2 and text == text[::-1],
    ):
        assert any(map(predicate, texts))
    assert sum(first == second != "" for first, second in pairs) > 15


def test_text_uses_string_literals_but_names_no_file():
    literals = ("km", "nautical mile", "..", ".", "a/b", "~", "*", "data.txt", "é", "x;y")
    texts = {s.case[0].text for s in list_samples("s in text", 3000, string_literals=literals)}
    assert {"km", "nautical mile"} <= texts
    assert not set("".join(texts)) & set("/\\~*?[]{}$`|&;<>\né")
    assert not {".", "..", "data.txt"} & {word for text in texts for word in text.split()}


def test_text_has_its_declared_length():
    assert all(len(s.case[0].text) == s.sizes["n"] for s in list_samples("s[1,n] in text"))


@pytest.mark.parametrize("name", [f"{u}int{bits}" for u in ("", "u") for bits in (8, 16, 32, 64)])
@pytest.mark.parametrize("shape", ["", "[m,n]"])
def test_integer_class_reaches_both_limits_and_small_values(name, shape):
    entries = list_entries(f"x{shape} in {name}")
    assert entries.dtype == name
    assert {np.iinfo(name).min, np.iinfo(name).max, 0, 1, 2} <= set(entries.tolist())


def test_single_stays_within_bounds_that_are_not_singles():
    entries = list_entries("x[m,1] in single 0.7..1.1")
    assert entries.dtype == np.float32
    assert 0.7 <= float(entries.min()) < float(entries.max()) <= 1.1


def test_complex_includes_real_and_imaginary_entries():
    entries = list_entries("x[m,1] in complex")
    patterns = Counter(zip(entries.real != 0, entries.imag != 0, strict=True))
    assert patterns[True, True] > patterns[True, False] > 50
    assert patterns[False, True] > 50


def test_choices_get_equal_shares():
    samples = list_samples("unit in {'km', 'nm', 'mi'}, x", 60)
    assert Counter(sample.variables["unit"] for sample in samples) == {0: 20, 1: 20, 2: 20}
    assert {sample.case[0] for sample in samples} == {Opaque("expression")}


def test_every_argument_count_is_reached():
    samples = list_samples("x, gain? in 0..5, name? in text", 20)
    assert {len(sample.case) for sample in samples} == {1, 2, 3}
    assert all(list(sample.variables) == ["x", "gain", "name"] for sample in samples)


def test_given_scalars_are_swept_and_constrained():
    samples = list_samples("f = @(x) x - c given c in 0..9 where c > 1", 50, literals=(7.3,))
    assert 7.3 in [sample.variables["c"] for sample in samples[:10]]
    assert all(len(s.case) == 1 and 1 < s.variables["c"] <= 9 for s in samples)


def test_empty_line_gives_empty_cases():
    assert [sample.case for sample in list_samples("", 3)] == [()] * 3


def test_large_cases_are_generated_one_at_a_time():
    samples = generate_samples(parse_input_spec("X[5000,400], y[5000,1]"), 10_000, 0)
    random_samples = generate_samples(
        parse_input_spec("X[5000,400]"), 10_000, 0, distributions=[lambda c: c.rng.random(c.shape)]
    )
    tracemalloc.start()
    try:
        for _ in range(3):
            assert next(samples).case[0].shape == next(random_samples).case[0].shape == (5000, 400)
        assert tracemalloc.get_traced_memory()[1] < 10 * 5000 * 400 * 8
    finally:
        tracemalloc.stop()
