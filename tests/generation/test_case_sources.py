"""The constructors of CaseSource."""

import numpy as np
import pytest
from hypothesis import strategies as st

from octave_port.errors import InputError
from octave_port.generation.case_sources import CaseSource
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction

FUNCTION = OctaveFunction.from_files("f", {"f.m": b"function y = f(a, b)\ny = a + b;\nend\n"})


def test_input_spec_source_yields_requested_count():
    source = CaseSource.from_input_spec(FUNCTION, parse_input_spec("a[m,1], b"), 30, seed=0)
    assert (len(list(source.samples)), source.argument_names, source.is_fixed) == (
        30,
        ("a", "b"),
        False,
    )


def test_input_spec_source_rejects_reordered_parameters():
    with pytest.raises(InputError, match=r"in the order of f\(a, b\)"):
        CaseSource.from_input_spec(FUNCTION, parse_input_spec("b, a"), 30, seed=0)


def test_strategy_source_orders_mapping_by_parameter():
    source = CaseSource.from_strategies(FUNCTION, {"b": st.just(2), "a": st.just(1.5)}, 30, seed=0)
    assert ([sample.case for sample in source.samples], source.is_fixed) == ([(1.5, 2)], False)


@pytest.mark.parametrize(
    ("scalar", "expected_type"),
    [(np.int64(1), int), (np.True_, bool), (np.longdouble(1), float), (np.complex128(1), complex)],
)
def test_fixed_source_converts_scalars_to_python_numbers(scalar, expected_type):
    source = CaseSource.from_fixed_cases(FUNCTION, [(scalar, [1, 2])])
    ((a, b),) = [sample.case for sample in source.samples]
    assert (type(a), a, b.dtype, source.is_fixed) == (expected_type, 1, float, True)
