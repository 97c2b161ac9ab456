"""Infer an inputs line with captured calls as the first evidence."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from itertools import zip_longest

import numpy as np

from octave_port.errors import UncheckedError
from octave_port.execution.capture.model import ScriptCapture
from octave_port.generation.captured.helpers import has_only_builtin_handles
from octave_port.generation.captured.selection import select_calls
from octave_port.generation.inference.search import infer_inputs
from octave_port.generation.kinds.leaves import Leaf, map_leaves
from octave_port.spec.model import Expression, InputSpec
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Argument, Case
from octave_port.values.model import Opaque

# Each one is a start of the search, and further ones seldom have other shapes.
_MAX_EXAMPLES = 3


def infer_inputs_from_captures(
    function: OctaveFunction,
    captures: Sequence[ScriptCapture],
    timeout: float,
    *,
    numeric_only: bool = False,
) -> str:
    """Return what `infer_inputs` does, starting from the calls of `function` in `captures`.

    A script may pass only scalars or vectors where matrices work too. So the line that the code
    alone gives is preferred if it has more sizes, and includes the shapes of every captured call.
    """
    infer_line = partial(infer_inputs, function, timeout, numeric_only=numeric_only)
    cases = [sample.case for sample in select_calls(function, captures).samples]
    if not cases:
        return infer_line()
    cases.sort(key=lambda case: (len(case), _count_long_axes(case)), reverse=True)
    try:
        line = infer_line(
            examples=[tuple(map(_convert_argument, c)) for c in cases[:_MAX_EXAMPLES]]
        )
    except UncheckedError:
        return infer_line()
    with suppress(UncheckedError):
        guessed_line = infer_line()
        spec = parse_input_spec(guessed_line)
        is_more_general = _count_free_axes(spec) > _count_free_axes(parse_input_spec(line))
        if is_more_general and all(_includes_shapes(spec, case) for case in cases):
            return guessed_line
    return line


def _count_long_axes(case: Case) -> int:
    return sum(length > 1 for argument in case for length in getattr(argument, "shape", ()))


def _count_free_axes(spec: InputSpec) -> int:
    dimensions = (size for parameter in spec.all_parameters for size in parameter.dimensions)
    return sum(not isinstance(size, int | float) for size in dimensions)


def _includes_shapes(spec: InputSpec, case: Case) -> bool:
    """Return whether the constant and the named sizes of `spec` allow the arrays of `case`."""
    lengths: dict[Expression, int] = {}
    for parameter, argument in zip(spec.parameters, case, strict=False):
        if parameter.expressions or parameter.kind == "text":
            continue
        shape = getattr(argument, "shape", ())
        for size, length in zip_longest(parameter.dimensions, shape, fillvalue=1):
            expected = size if isinstance(size, int | float) else lengths.setdefault(size, length)
            if length != expected:
                return False
    return len(case) <= len(spec.parameters)


def _convert_argument(argument: Argument) -> Argument:
    """Return `argument` as Octave returns it, or an Opaque if an inputs line cannot state it."""
    if not has_only_builtin_handles((argument,)):
        return Opaque("function_handle")
    converted: Argument = map_leaves(argument, _restore_double)
    return converted


def _restore_double(leaf: Leaf) -> Leaf:
    is_int = isinstance(leaf, np.ndarray) and leaf.dtype == np.int64 and not leaf.ndim
    return np.array(leaf, float) if is_int or type(leaf) is int else leaf
