"""Convert calls in Octave syntax, such as `valid_date(1900, 2, 29)`, to cases."""

from collections.abc import Sequence
from functools import partial

from octave_port.errors import InputError
from octave_port.generation.snippets.arguments import infer_float_mask
from octave_port.generation.snippets.limits import MAX_CALL_LENGTH, MAX_CALLS, MAX_TOTAL_CALL_LENGTH
from octave_port.generation.snippets.octave_source import Definition
from octave_port.generation.snippets.parsing import Snippet, parse_statement
from octave_port.generation.snippets.program import (
    Evaluation,
    Failure,
    Program,
    Step,
    include_helpers,
)
from octave_port.spec.model import Sample
from octave_port.syntax import nodes
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.source import LineIndex

# An error shows this many characters of a call on each side of the fault.
_CONTEXT_WIDTH = 200


def evaluate_calls(function: OctaveFunction, calls: Sequence[str], timeout: float) -> list[Sample]:
    """Return a sample for each of `calls`, or raise an InputError that points at the fault."""
    if isinstance(calls, str) or not all(isinstance(call, str) for call in calls):
        raise InputError(f"calls is a list of strings such as ['{function.name}(1, 2)']")
    if len(calls) > MAX_CALLS or sum(map(len, calls)) > MAX_TOTAL_CALL_LENGTH:
        raise InputError(
            f"the calls are past the limit of {MAX_CALLS:,} calls "
            f"or {MAX_TOTAL_CALL_LENGTH:,} characters"
        )
    definitions: list[Definition] = []
    evaluations = []
    for call_index, call in enumerate(calls):
        steps = []
        for snippet in parse_call(function, call):
            steps.append(Step(len(definitions), infer_float_mask(snippet.node, {})))
            definitions.append(Definition(snippet, {}))
        evaluations.append(Evaluation(steps, seed=(call_index,)))
    program = Program(include_helpers(function, calls), definitions, timeout)
    program.validate_names()
    results = program.run_evaluations([item for item in evaluations if item.steps])
    for result in results:
        if isinstance(result, Failure):
            raise result.create_error()
    cases = (result for result in results if isinstance(result, tuple))
    return [Sample(next(cases) if evaluation.steps else ()) for evaluation in evaluations]


def parse_call(function: OctaveFunction, call: str) -> list[Snippet]:
    """Return the arguments of `call`, which must call `function` and may assign its outputs."""
    if len(call) > MAX_CALL_LENGTH:
        raise InputError(f"a call is longer than the limit of {MAX_CALL_LENGTH:,} characters")
    create_error = partial(_create_call_error, call)
    problem = f"expected one call, such as {function.qualified_name}(...)"
    module, callee = parse_statement(call, create_error, problem)
    match callee:
        case nodes.Assignment(operator="=", value=value) | nodes.MultipleAssignment(value=value):
            callee = value
    arguments: list[nodes.Expression] = []
    if isinstance(callee, nodes.Index):
        arguments, callee = callee.arguments, callee.base
    if "".join(module.get_text(callee).split()) not in (function.name, function.qualified_name):
        raise create_error(callee.start, problem)
    parameter_count = len(function.parameters)
    if len(arguments) > parameter_count and "varargin" not in function.parameters:
        problem = f"{function.name} takes {parameter_count} argument(s), not {len(arguments)}"
        raise create_error(arguments[parameter_count].start, problem)
    return [Snippet.from_node(module, argument, create_error) for argument in arguments]


def _create_call_error(call: str, offset: int, problem: str) -> InputError:
    """Return an error for `problem` that shows the line of `call` with `offset`."""
    offset = min(offset, len(call.rstrip()))
    start = offset - min(LineIndex(call).get_column(offset), _CONTEXT_WIDTH)
    line = call[start : offset + _CONTEXT_WIDTH].replace("\r", "\n").partition("\n")[0]
    pointer = " " * (offset - start) + "^"
    return InputError(f"in the call, {problem}:\n  {line.expandtabs(1)}\n  {pointer}")
