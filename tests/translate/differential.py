"""Run Octave code and its translation on the same small arrays, and compare the results.

The code is translated once per declaration of its arguments, because their inferred shapes decide
between plain NumPy and the runtime. The shapes of empty results must match too.
"""

import itertools
import tempfile
import warnings
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path

import numpy as np

from octave_port.execution.octave_runner import OctaveRunner
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction
from octave_port.translate.analysis.declaration import build_signature
from octave_port.translate.analysis.version_differences import probe_quirk
from octave_port.translate.emitter.module import emit_module
from octave_port.translate.emitter.program import Program
from octave_port.translate.source_directory import SourceDirectory

NONEMPTY_SHAPES = [(1, 1), (1, 2), (1, 4), (2, 1), (3, 1), (2, 2), (2, 3), (3, 2), (3, 3)]
EMPTY_SHAPES = [(0, 0), (0, 1), (1, 0), (0, 3), (2, 0)]
# Each declaration of A and B, with a predicate for the shapes that it covers.
DECLARATIONS = {
    "A[m,n] {0} with empty, B[p,q] {0} with empty": lambda a, b: True,
    "A[m,n] {0}, B[m,n] {0}": lambda a, b: a == b and a in NONEMPTY_SHAPES,
    "A[m+1,n+1] {0}, B[n+1,q] {0}": lambda a, b: (
        min(a) > 1 and b[0] == a[1] and b in NONEMPTY_SHAPES
    ),
    "A[m,1] {0}, B[m,1] {0}": lambda a, b: a == b and a in NONEMPTY_SHAPES and a[1] == 1,
    "A[m+1,1] {0}, B[1,q] {0}": lambda a, b: a[0] > 1 == a[1] == b[0] and b in NONEMPTY_SHAPES,
    "A[1,n] {0}, B[p,1] {0}": lambda a, b: (
        a[0] == 1 == b[1] and a in NONEMPTY_SHAPES and b in NONEMPTY_SHAPES
    ),
    "A {0}, B {0}": lambda a, b: a == b == (1, 1),
}


def translate_source(source, inputs=None):
    """Return the unformatted Python for the function `f`, or raise `UnsupportedError`."""
    with tempfile.TemporaryDirectory() as directory:
        Path(directory, "f.m").write_text(source, encoding="utf-8", newline="")
        signature = inputs and build_signature(parse_input_spec(inputs))
        program = Program(SourceDirectory(Path(directory)), lambda function: signature, probe_quirk)
        for error in program.translate(["f"]).values():
            raise error
        return emit_module(program, "f")


def compile_function(text):
    """Return the function `f` of the Python module `text`."""
    namespace = {}
    exec(text, namespace)
    return namespace["f"]


def generate_small_cases(seed, *, empty=True, nan=False, logical=False):
    """Return `(A, B, k)` cases of halves from -2 to 3, for frequent ties and exact sums."""
    random = np.random.default_rng(seed)
    shapes = NONEMPTY_SHAPES + EMPTY_SHAPES if empty else NONEMPTY_SHAPES
    pairs = [(shape, shape) for shape in shapes + NONEMPTY_SHAPES + [(1, 1)] * 3]
    pairs += [(shape, shape[::-1]) for shape in shapes] + [((3, 1), (1, 2)), ((2, 3), (3, 1))]
    all_pairs = list(itertools.product(shapes, shapes))
    pairs += [all_pairs[n] for n in random.choice(len(all_pairs), 12)]

    def draw_array(shape):
        values = random.integers(-4, 7, shape) / 2
        if nan:
            values[random.random(shape) < 0.2] = np.nan
        return values > 0 if logical else values

    return [(draw_array(a), draw_array(b), int(random.integers(0, 5))) for a, b in pairs]


def find_mismatch(body, cases, declarations=DECLARATIONS, *, must_return=True):
    """Return a description of the first case in which `r` differs, or None."""
    source = f"function [r, s] = f(A, B, k)\n{body}\ns = size(r);\nend\n"
    with OctaveRunner(OctaveFunction.from_files("f", {"f.m": source.encode()})) as runner:
        outcomes = runner.run_cases(cases)
    if must_return and not any(outcome.outputs for outcome in outcomes):
        return f"{body}\nnever runs in Octave: {outcomes[0].message}"
    kind = "in bool" if cases[0][0].dtype == bool else ""
    for declaration, covers in declarations.items():
        text = translate_source(source, f"{declaration.format(kind)}, k in int 0..4")
        function = compile_function(text)
        for case, outcome in zip(cases, outcomes, strict=True):
            if covers(case[0].shape, case[1].shape) and (
                mismatch := _describe_mismatch(function, case, outcome)
            ):
                return f"{body}\n{text}\nA, B, k = {case}\n{mismatch}"
    return None


def _describe_mismatch(function, case, outcome):
    arguments = [np.copy(case[0]), np.copy(case[1]), case[2]]
    try:
        with warnings.catch_warnings(), redirect_stdout(StringIO()):
            warnings.simplefilter("ignore")
            value, size = function(*arguments)
    except Exception as error:
        return outcome.outputs and f"Octave gave {outcome.outputs[0]!r}, Python raised {error!r}"
    if not outcome.outputs:
        return f"Octave raised {outcome.message}, Python gave {value!r}"
    if not all(np.array_equal(*pair, equal_nan=True) for pair in zip(case, arguments, strict=True)):
        return "Python changed its input"
    expected = outcome.outputs[0]
    actual = np.atleast_2d(value).astype(complex)
    is_equal = (
        np.ndim(value) != 1
        and expected.shape == actual.shape == tuple(size[0])
        and np.allclose(actual, expected, rtol=1e-11, atol=1e-11, equal_nan=True)
    )
    return not is_equal and f"Octave gave {expected!r}, Python gave {value!r} of size {size}"
