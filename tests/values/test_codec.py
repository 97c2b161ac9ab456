"""The codec round-trips every value, in Python and through Octave, and rejects malformed input."""

import math
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from octave_port.values import codec
from octave_port.values import wire_format as wire
from octave_port.values.codec import decode_values, encode_values
from octave_port.values.model import (
    CLASS_NAMES,
    MAX_DEPTH,
    CellArray,
    CharArray,
    FunctionHandle,
    Opaque,
    SparseMatrix,
    Struct,
    get_class_name,
)
from octave_port.values.traversal import ValuePath, iterate_leaves

PACKAGE_DIRECTORY = Path(codec.__file__).parent
OCTAVE_NA = 0x7FF840F440000000
SHAPES = st.lists(st.sampled_from([0, 1, 1, 2, 2, 3]), max_size=4).map(tuple)
CONTAINER_SHAPES = st.sampled_from(
    [(), (2,), (1, 1), (1, 2), (2, 2), (0, 0), (0, 3), (1, 0), (2, 1, 2), (1, 0, 2)]
)
SPECIAL_BITS = {
    1: [0, 1, 127, 128, 255],
    2: [0, 2**15, 2**16 - 1],
    4: [0, 2**31, 2**31 - 1, 2**32 - 1, 0x7F800001, 0x7FC207A2],
    8: [0, 2**63, 2**63 - 1, 2**64 - 1, 2**53 + 1, OCTAVE_NA, 0x7FF0000000000001],
}


@st.composite
def generate_arrays(draw, dtypes=tuple(CLASS_NAMES)):
    """Arrays of arbitrary bits, and often of -0, NaN payloads and integer extremes."""
    dtype = np.dtype(draw(st.sampled_from(dtypes)))
    # A 0-d int64 array stands for a Python `int`, which is a double in Octave.
    shape = draw(SHAPES.filter(len) if dtype == np.int64 else SHAPES)
    part_size = dtype.itemsize // 2 if dtype.kind == "c" else dtype.itemsize
    bits = st.sampled_from(SPECIAL_BITS[part_size]) | st.integers(0, 256**part_size - 1)
    pattern = draw(
        st.lists(st.integers(0, 1) if dtype.kind == "b" else bits, min_size=1, max_size=5)
    )
    part_count = math.prod(shape) * dtype.itemsize // part_size
    return np.resize(np.array(pattern, f"u{part_size}"), part_count).view(dtype).reshape(shape)


@st.composite
def generate_sparse_matrices(draw):
    shape = draw(st.tuples(st.integers(0, 3), st.integers(0, 3)))
    size = math.prod(shape)
    is_stored = np.array(draw(st.lists(st.booleans(), min_size=size, max_size=size)), bool)
    columns, rows = np.nonzero(is_stored.reshape(shape[::-1]))
    data = np.arange(1, rows.size + 1) * draw(st.sampled_from([0.5, 1 - 2j, 1 + 0j]))
    return SparseMatrix(shape, rows, columns, data != 0 if draw(st.booleans()) else data)


@st.composite
def generate_containers(draw, children):
    shape = draw(CONTAINER_SHAPES)
    items = st.tuples(*[children] * math.prod(shape))
    names = st.lists(st.sampled_from(["b", "a", "two words", "é"]), max_size=2, unique=True)
    return draw(
        st.sampled_from(
            [
                lambda: CellArray(shape, draw(items)),
                lambda: Struct(shape, {name: draw(items) for name in draw(names)}),
                lambda: FunctionHandle("@(x) x + index", {"index": draw(children)}),
            ]
        )
    )()


VALUES = st.recursive(
    generate_arrays()
    | generate_arrays(["u1"]).map(CharArray)
    | generate_sparse_matrices()
    | st.just(FunctionHandle("@sin")),
    generate_containers,
    max_leaves=8,
)


def get_octave_size(shape):
    size = [*shape, 1, 1]
    while len(size) > 2 and size[-1] == 1:
        size.pop()
    return tuple(size)


def describe_value(value, convert_shape=tuple):
    """Return nested tuples that are equal only for values with the same class, shape and bits."""

    def describe_all(values):
        return [describe_value(item, convert_shape) for item in values]

    match value:
        case np.ndarray():
            content = value.dtype, value.tobytes("F")
        case CharArray():
            content = value.codes.tobytes("F"), value.python_type
        case CellArray():
            content = describe_all(value.items), value.python_type
        case Struct():
            content = list(value.fields), list(map(describe_all, value.fields.values()))
        case SparseMatrix():
            content = value.rows.tolist(), value.columns.tolist(), describe_all([value.data])
        case FunctionHandle():
            variables = value.captured_variables
            return value.text, list(variables), describe_all(variables.values())
        case Opaque():
            return value
    return type(value), convert_shape(value.shape), content


def nest_in_cells(value, depth):
    for _ in range(depth):
        value = CellArray((1, 1), (value,))
    return value


def build_message(root_count, headers, payload=()):
    return np.array([root_count, len(headers), 2, *np.ravel(headers), *payload], "<f8").tobytes()


@given(st.lists(VALUES | st.builds(Opaque, st.text(max_size=3)), max_size=4))
def test_round_trip_preserves_class_shape_and_bits(values):
    decoded = decode_values(encode_values(values))
    assert list(map(describe_value, decoded)) == list(map(describe_value, values))


def test_scalars_and_text_are_encodable():
    scalars = [-0.0, 2**63 - 1, -3, True, 1 + 0j, np.float32(2), np.float64(3)]
    *decoded, large, text = decode_values(encode_values([*scalars, 2**70, "é\0"]))
    assert list(map(describe_value, decoded)) == [describe_value(np.array(x)) for x in scalars]
    assert (large, text.text) == (2.0**70, "é\0")


def test_round_trip_preserves_python_type():
    values = [
        CellArray((1,), (CharArray.from_text("a", "str_"),), "tuple"),
        Struct((), {}, "Counter"),
    ]
    cell, struct = decode_values(encode_values(values))
    assert [value.python_type for value in (cell, *cell.items, struct)] == [
        "tuple",
        "str_",
        "Counter",
    ]


@pytest.mark.parametrize("obj", [None, [1.0], np.array(["a"]), np.zeros(1, np.float16)])
def test_encode_rejects_objects_that_are_not_values(obj):
    with pytest.raises(TypeError):
        encode_values([obj])


@pytest.mark.parametrize("shape", [(0, 2**29), (1,) * 33])
def test_encode_rejects_arrays_past_the_limits(shape):
    with pytest.raises(ValueError, match="limit"):
        encode_values([np.zeros(shape)])


@pytest.mark.parametrize(("depth", "expected"), [(MAX_DEPTH, np.ndarray), (5000, Opaque)])
def test_encode_truncates_at_max_depth(depth, expected):
    [value] = decode_values(encode_values([nest_in_cells(np.array(1.0), depth)]))
    [(path, leaf)] = iterate_leaves(value, ValuePath("x"))
    assert (len(path.steps), type(leaf)) == (MAX_DEPTH, expected)


SCALAR = [wire.DOUBLE, 0, 0, 2, 1, 1]
CELL_OF_ONE = [wire.CELL, 1, 0, 2, 1, 1]
NAME = [wire.CHAR, 0, 0, 2, 1, 1]


def encode_sparse(rows, columns, shape=(2, 2)):
    matrix = SparseMatrix(shape, np.array(rows), np.array(columns), np.ones(len(rows)))
    return encode_values([matrix])


MALFORMED_MESSAGES = {
    "empty": b"",
    "partial word": build_message(0, []) + b"\0",
    "trailing word": build_message(1, [SCALAR], [1, 2]),
    "missing word": build_message(1, [SCALAR]),
    "huge count": np.array([2**31, 2**31, 2.0]).tobytes(),
    "huge array": build_message(1, [[wire.DOUBLE, 0, 0, 2, 2**14, 2**14]]),
    "huge empty array": build_message(1, [[wire.DOUBLE, 0, 0, 2, 0, 2**31]]),
    "huge fieldless struct": build_message(1, [[wire.STRUCT, 0, 0, 2, 2**12, 2**12]]),
    "huge sparse": encode_sparse([0], [0], (7, 2)).replace(
        np.float64(7).tobytes(), np.float64(2**31).tobytes()
    ),
    "unknown kind": build_message(1, [[21, 0, 0, 2, 1, 1]]),
    "sampled function without a table": build_message(1, [[20, 0, 0, 2, 1, 1]]),
    "padding is not 1": build_message(1, [[wire.DOUBLE, 0, 0, 1, 1, 0]]),
    "array with a child": build_message(1, [[wire.DOUBLE, 1, 0, 2, 1, 1], SCALAR], [1, 2]),
    "array with a label": build_message(1, [[wire.DOUBLE, 0, 1, 2, 1, 1]], [1, 97]),
    "cell is its own child": build_message(1, [SCALAR, CELL_OF_ONE], [1]),
    "too deep": build_message(1, [CELL_OF_ONE] * (MAX_DEPTH + 1) + [SCALAR], [1]),
    "cell lacks an item": build_message(1, [[wire.CELL, 1, 0, 2, 1, 2], SCALAR], [1]),
    "duplicate field": build_message(1, [[wire.STRUCT, 2, 0, 2, 0, 0], NAME, NAME], [97, 97]),
    "numeric field name": build_message(1, [[wire.STRUCT, 1, 0, 2, 0, 0], SCALAR], [1]),
    "char out of range": build_message(1, [NAME], [256]),
    "logical out of range": build_message(1, [[4, 0, 0, 2, 1, 1]], [2]),
    "sparse index out of range": encode_sparse([2], [0]),
    "sparse duplicate": encode_sparse([1, 1], [0, 0]),
}


@pytest.mark.parametrize("name", MALFORMED_MESSAGES)
def test_decode_rejects_malformed_message(name):
    with pytest.raises(ValueError):
        decode_values(MALFORMED_MESSAGES[name])


@pytest.mark.filterwarnings("error")
@settings(max_examples=60)
@given(st.lists(VALUES, max_size=3), st.integers(0, 2**32))
def test_decode_of_mutated_message_raises_value_error_or_returns_valid_values(values, seed):
    rng = np.random.default_rng(seed)
    replacements = [*range(-1, 21), 0, 1, 2, 0.5, 2**22, 2**31, 2**32, 1e300, np.nan, np.inf]
    original = np.frombuffer(encode_values(values), "<f8")
    for _ in range(100):
        words = original.copy()
        indices = rng.integers(words.size, size=rng.integers(1, 4))
        words[indices] = rng.choice(replacements, indices.size)
        length = rng.integers(words.nbytes) if rng.random() < 0.1 else words.nbytes
        try:
            decoded = decode_values(words.tobytes()[:length])
        except ValueError:
            continue
        repeated = decode_values(encode_values(decoded))
        assert list(map(describe_value, repeated)) == list(map(describe_value, decoded))


def test_package_runs_under_another_name_without_importing_scipy(tmp_path):
    shutil.copytree(PACKAGE_DIRECTORY, tmp_path / "copied")
    code = (
        "import sys; from copied import codec, python_objects, traversal;"
        "codec.decode_values(codec.encode_values([python_objects.from_python({'a': [1]})]));"
        "print(sorted({'scipy', 'octave_port'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], cwd=tmp_path, text=True) == "[]\n"


@pytest.fixture
def run_in_octave(octave, tmp_path):
    """Run `code` on the cell array `values`; return the final `values` and the printed lines."""

    def run_code(code, values=()):
        (tmp_path / "request").write_bytes(encode_values(values))
        (tmp_path / "script.m").write_text(f"""
            addpath('{PACKAGE_DIRECTORY}');
            values = octave_port_decode(fread(fopen('request'), Inf, 'double'));
            {code}
            reply = fopen('reply', 'w');
            fwrite(reply, octave_port_encode(values), 'double');
            fclose(reply);
        """)
        result = subprocess.run(
            [octave.executable, "--norc", "--quiet", "--no-history", "script.m"],
            cwd=tmp_path,
            env={**os.environ, **octave.environment},
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert result.returncode == 0, result.stderr
        assert "warning" not in result.stderr
        return decode_values((tmp_path / "reply").read_bytes()), result.stdout.splitlines()

    return run_code


PRINT_TYPES = r"""
    function print_type(value)
      size_text = sprintf('%d ', size(value));
      printf('%s %s%d %d\n', class(value), size_text, iscomplex(value), issparse(value));
      if isstruct(value)
        value = struct2cell(value);
      end
      if iscell(value)
        for index = 1:numel(value)
          print_type(value{index});
        end
      end
    end
    for index = 1:numel(values)
      print_type(values{index});
    end
"""


def list_expected_types(value):
    """Yield the lines that PRINT_TYPES prints for `value`."""
    is_sparse = isinstance(value, SparseMatrix)
    is_complex = np.iscomplexobj(value.data if is_sparse else value)
    size = " ".join(map(str, get_octave_size(getattr(value, "shape", ()))))
    yield f"{get_class_name(value)} {size} {is_complex:d} {is_sparse:d}"
    children = value.items if isinstance(value, CellArray) else ()
    if isinstance(value, Struct):
        children = [item for items in zip(*value.fields.values(), strict=True) for item in items]
    for child in children:
        yield from list_expected_types(child)


def test_octave_round_trip_preserves_class_size_and_bits(run_in_octave):
    values = []

    @settings(max_examples=300)
    @given(VALUES, generate_arrays())
    def collect_values(value, array):
        values.extend([value, array])

    collect_values()
    returned, lines = run_in_octave(PRINT_TYPES, values)
    assert lines == [line for value in values for line in list_expected_types(value)]
    for actual, expected in zip(returned, values, strict=True):
        assert describe_value(actual, get_octave_size) == describe_value(expected, get_octave_size)


def test_octave_round_trip_of_single_value_messages(run_in_octave):
    """A section with one array, or with no elements, takes Octave's scalar and empty paths."""
    shapes = [(1, 1), (0, 0), (0, 1), (1, 0), (1, 2), (2, 0, 2)]
    values = [np.ones(shape, dtype) for dtype in CLASS_NAMES for shape in shapes]
    values += [CharArray(np.ones(shape, np.uint8)) for shape in shapes]
    values += [CellArray((0, 0), ()), Struct((1, 1), {}), FunctionHandle("@sin")]
    code = """
        for index = 1:numel(values)
          values(index) = octave_port_decode(octave_port_encode(values(index)));
        end
        assert(size(octave_port_decode(octave_port_encode({}))), [1, 0]);
    """
    returned, _ = run_in_octave(code, values)
    assert list(map(describe_value, returned)) == list(map(describe_value, values))


@pytest.mark.parametrize("column_counts", [(0,), (1,), (2, 0, 1, 3)])
def test_octave_round_trip_of_many_matrices_with_equal_row_counts(run_in_octave, column_counts):
    """Octave joins and splits each run of such matrices as one wide matrix."""
    shapes = [(rows, columns) for columns in column_counts * 20 for rows in (2, 0, 1, 3)]
    matrices = [
        ((index + np.arange(math.prod(shape))) % 7).reshape(shape)
        for index, shape in enumerate(shapes)
    ]
    values = [matrix.astype(dtype) for matrix in matrices for dtype in CLASS_NAMES]
    values += [CharArray(matrix.astype(np.uint8)) for matrix in matrices]
    code = PRINT_TYPES + "values{end + 1} = cellfun(@(x) sum(real(double(x(:)))), values);"
    (*returned, sums), lines = run_in_octave(code, values)
    assert lines == [line for value in values for line in list_expected_types(value)]
    assert list(map(describe_value, returned)) == list(map(describe_value, values))
    assert sums[0].tolist() == [getattr(value, "codes", value).real.sum() for value in values]


def test_octave_and_python_agree_on_literal_values(run_in_octave):
    matrix = np.array([[1.0, 2, 3], [4, 5, 6]])
    literals = {
        "[1 2 3; 4 5 6]": matrix,
        "single([1 2 3; 4 5 6] * (1 + 2i))": (matrix * (1 + 2j)).astype(np.complex64),
        "[intmin('int64'), intmax('int64')]": np.array([[-(2**63), 2**63 - 1]]),
        "intmax('uint64') - 1": np.array([[2**64 - 2]], np.uint64),
        "NA": np.array([[OCTAVE_NA]], np.uint64).view(float),
        "1:3": matrix[:1],
        "eye(2)": np.eye(2),
        "eye(2)(:, [2 1])": np.eye(2)[::-1],
        "eye(2) * 1i": np.eye(2) * 1j,
        "'é'": CharArray.from_text("é"),
        "{'a', 'b'; 'c', 'd'}": CellArray((2, 2), tuple(map(CharArray.from_text, "acbd"))),
        "struct('b', {'w', 'x'}, 'a', {'y', 'z'})": Struct(
            (1, 2),
            {
                "b": tuple(map(CharArray.from_text, "wx")),
                "a": tuple(map(CharArray.from_text, "yz")),
            },
        ),
        "sparse(2, 3, 7)": SparseMatrix((2, 3), np.array([1]), np.array([2]), np.array([7.0])),
    }
    code = f"""
        literals = {{{", ".join(f"({text})" for text in literals)}}};
        assert(cellfun(@isequaln, values, literals));
        values = literals;
    """
    returned, _ = run_in_octave(code, literals.values())
    for actual, expected in zip(returned, literals.values(), strict=True):
        assert describe_value(actual, get_octave_size) == describe_value(expected, get_octave_size)


def test_octave_decodes_python_int_as_double(run_in_octave):
    code = "values = cellfun(@(value) {value / 2}, values);"
    returned, _ = run_in_octave(code, [-3, np.array(3), np.array([[3]])])
    expected = [(float, -1.5), (float, 1.5), (np.int64, 2)]
    assert [(value.dtype, value.item()) for value in returned] == expected


def test_octave_builds_callable_handle_with_captured_variables(run_in_octave):
    inner = FunctionHandle("@(x) x * words", {"words": np.array(3.0)})
    outer = FunctionHandle("@(x) f(x) + varargin", {"f": inner, "varargin": np.array(1.0)})
    [result], _ = run_in_octave("values = {values{1}(2)};", [outer])
    assert result == 7


def test_octave_encodes_objects_and_oversized_values_as_opaque(run_in_octave):
    code = f"""
        deep = 1;
        for level = 1:{MAX_DEPTH + 5}
          deep = {{deep}};
        end
        values = {{containers.Map(), inputParser(), 1:1e12, zeros(0, 2^40), sparse(2^27, 1), ...
                  cell(0, 2^23), ones([ones(1, 32), 2]), @() error('called'), deep}};
    """
    (*opaque_values, handle, deep), _ = run_in_octave(code)
    names = ["containers.Map", "inputParser", "double", "double", "double", "cell", "double"]
    assert opaque_values == list(map(Opaque, names))
    assert handle.text == "@() error ('called')"
    assert describe_value(deep) == describe_value(nest_in_cells(Opaque("cell"), MAX_DEPTH))


def test_octave_decode_rejects_opaque(run_in_octave):
    with pytest.raises(AssertionError, match="class NoneType cannot be built"):
        run_in_octave("", [Opaque("NoneType")])
