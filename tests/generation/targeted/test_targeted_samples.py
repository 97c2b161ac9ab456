"""Large, ill-conditioned and threshold samples stay within their spec and their budget."""

import functools

import numpy as np
import pytest

from octave_port.execution.octave_runner import OctaveRunner
from octave_port.generation.sizes import generate_size_pool
from octave_port.generation.structures.validation import has_structure
from octave_port.generation.targeted.conditioning import generate_conditioned_samples
from octave_port.generation.targeted.drawing import SampleDrawer
from octave_port.generation.targeted.number_cases import generate_integer_samples
from octave_port.generation.targeted.python_numbers import (
    collect_callable_numbers,
    collect_file_numbers,
)
from octave_port.generation.targeted.size_axes import list_size_axes
from octave_port.generation.targeted.size_ladder import SizeLadder
from octave_port.generation.targeted.work import WorkMeter
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction

BLOCK_SIZE = 96


def create_drawer(line):
    spec = parse_input_spec(line)
    return SampleDrawer(spec, 0, ()), generate_size_pool(spec, 0)


def list_ladder_sizes(body, line):
    drawer, pool = create_drawer(line)
    source = f"function y = f(x, varargin)\n{body}\nend\n".encode()
    with OctaveRunner(OctaveFunction.from_files("f", {"f.m": source})) as runner:
        ladder = SizeLadder(drawer, WorkMeter(runner), list)
        samples = ladder.generate_samples(list_size_axes(drawer.spec, pool), [])
    assert all(drawer.spec.allows_sizes(sample.sizes) for sample in samples)
    return [sample.sizes for sample in samples]


@pytest.mark.parametrize(
    ("body", "line", "min_size", "max_size"),
    [
        ("y = sum(x(1:end-1));", "x[n,1]", 5000, 5000),
        ("y = sum(x);", "x[n,1] where n <= 20000", 20000, 20000),
        ("y = sum(x);", "x[n,1] where n < 200", 199, 199),
        ("y = sum(x);", "x[n,1] where n >= 6000", 20000, 30000),
        ("y = trace(x);", "x[n,n] with spd", 129, 141),
        ("y = x * x';", "x[n,1]", 100, 400),
        ("y = sum(sum(toeplitz(x)));", "x[n,1]", 100, 400),
        ("y = 0; for a = x, for b = x, y = y + a * b; end, end", "x[1,n]", 50, 100),
        ("y = 0; for a = x, for b = x, for c = x, y += c; end, end, end", "x[1,n]", 0, 40),
        ("y = x(10);", "x[n,1]", 5000, 5000),
    ],
)
def test_ladder_ends_at_the_bound_or_the_budget(body, line, min_size, max_size, octave):
    largest = max((sizes["n"] for sizes in list_ladder_sizes(body, line)), default=0)
    assert min_size <= largest <= max_size


def test_each_size_name_becomes_large(octave):
    sizes = list_ladder_sizes("y = sum(x(:));", "x[m,n], z[k,1] where n <= m")
    assert all(max(row[name] for row in sizes) > 1000 for name in "mk")
    assert max(row["n"] for row in sizes) > 128


@pytest.mark.parametrize(
    ("line", "min_largest"),
    [
        ("A[n,n]", 1e13),
        ("A[m,n] in 0..1", 1e13),
        ("A[m,n] in -0.1..0.1 where m > n", 1e13),
        ("A[m,n] with ones", 1e13),
        ("A[n,n] with symmetric", 1e13),
        ("A[n,n] with spd", 1e6),
        ("A[3,3] with nonsingular", 1e6),
    ],
)
def test_condition_numbers_span_the_precision(line, min_largest):
    drawer, pool = create_drawer(line)
    (parameter,) = drawer.spec.parameters
    matrices = [sample.case[0] for sample in generate_conditioned_samples(drawer, pool)]
    low, high = parameter.lower_bound, parameter.upper_bound
    assert all(has_structure(parameter, A) and low <= A.min() <= A.max() <= high for A in matrices)
    conditions = list(map(np.linalg.cond, matrices))
    assert min(conditions) < 1e3 and min_largest < max(conditions) < 1e15


def test_integer_scalar_rises_geometrically_to_its_bound():
    values = [s.case[0] for s in generate_integer_samples(*create_drawer("k in int 1..1e12"))]
    assert values[0] < 1000 and values[-1] == 10**12


def test_file_numbers_include_used_constants_helpers_and_imports(write):
    write("limits.py", "CUTOFF = 1 << 10\nOTHER = 55")
    path = write(
        "port.py",
        """
        from limits import CUTOFF as LIMIT
        SCALE, UNUSED_SCALE = 2**7, None
        UNUSED = 99
        def helper(x, tolerance=1e-9): return x * SCALE
        def unused(x): return 77
        def my_port(x): return helper(x) if x < LIMIT else -30
        """,
    )
    assert set(collect_file_numbers(path, "myPort")) == {1024, 128, 1e-9, -30}
    assert collect_file_numbers(write("broken.py", "def f(:"), "f") == []


def test_callable_numbers_include_globals_closures_and_defaults():
    limit = 41.5

    def helper(x, floor=1e-7):
        return [max(value, floor) for value in x[:BLOCK_SIZE]]

    port = functools.partial(lambda x, offset: np.sum(helper(x)) + limit + 640 + offset, offset=13)
    assert set(collect_callable_numbers(port)) == {BLOCK_SIZE, 41.5, 1e-7, 640, 13}
