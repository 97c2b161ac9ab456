"""Validate labels in real Octave, on each pair's witness alone and without the verdict engine."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.accuracy.closeness import (
    LeafError,
    StructureMismatchError,
    measure_errors,
    select_clauses,
)
from benchmarks.accuracy.pairs import LabelledPair
from benchmarks.accuracy.witnesses import evaluate_witness
from octave_port.errors import InputError, OctavePortError
from octave_port.execution.calls import Outcome
from octave_port.execution.octave_runner import OctaveRunner
from octave_port.execution.python_runner import PythonRunner
from octave_port.spec.compare import parse_compare_spec
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction
from octave_port.values.arguments import Argument
from octave_port.values.conversion import to_python


class WitnessRun:
    """The outcome of a pair's reference on its witness, with which ports are compared."""

    def __init__(self, pair: LabelledPair, directory: Path) -> None:
        self._pair = pair
        self._function = OctaveFunction.from_path(pair.write_reference(directory))
        self._clauses = parse_compare_spec(pair.compare).clauses
        input_spec = parse_input_spec(pair.inputs)
        case = evaluate_witness(self._function, pair.witness, input_spec)
        (self._expected,) = OctaveRunner(self._function).run_cases([case])
        if self._expected.status != "returned":
            raise InputError(f"Octave fails on the witness: {_describe_failure(self._expected)}")
        self._port_case = tuple(
            _subtract_one(argument)
            if "from 0" in select_clauses(self._clauses, parameter.name)
            else argument
            for parameter, argument in zip(input_spec.parameters, case, strict=False)
        )
        self._flat_indices = [
            index
            for index, parameter in enumerate(input_spec.parameters)
            if pair.vectors == "flat" and (parameter.is_vector or parameter.kind == "expression")
        ]

    def measure_port(self, source: str) -> list[LeafError]:
        """Return the errors of the port in `source`, or raise StructureMismatchError."""
        actual = self._run_port(source)
        if actual.is_defect:
            raise InputError(f"a port has a defect: {_describe_failure(actual)}")
        if actual.status != "returned":
            raise StructureMismatchError(_describe_failure(actual))
        if actual.mutated_indices:
            raise StructureMismatchError("it mutates an argument")
        try:
            outputs = [list(map(to_python, side.outputs)) for side in (self._expected, actual)]
        except TypeError as error:
            raise InputError(f"an output cannot be compared: {error}") from error
        if len(actual.outputs) != len(self._function.outputs):
            raise StructureMismatchError(f"it returns {len(actual.outputs)} outputs")
        return [
            leaf
            for name, expected, output in zip(self._function.outputs, *outputs, strict=True)
            for leaf in measure_errors(expected, output, name, self._clauses)
        ]

    def _run_port(self, source: str) -> Outcome:
        # The runner forks, so loading the port here imports SciPy once for all pairs.
        namespace = {"__name__": "port"}
        try:
            exec(source, namespace)
            port = namespace[self._pair.name]
        except Exception as error:
            raise InputError(f"a port does not load: {error!r}") from error
        nargout = len(self._function.outputs)
        with PythonRunner(port, nargout=nargout, flat_indices=self._flat_indices) as runner:
            runner.flattens_nested_vectors = self._pair.vectors == "flat"
            return runner.run_cases([self._port_case])[0]


def _subtract_one(argument: Argument) -> Argument:
    return (argument - 1).astype(np.int64) if np.ndim(argument) else int(argument) - 1


def _describe_failure(outcome: Outcome) -> str:
    return f"{outcome.status} {outcome.error_kind} {outcome.message}".strip()


def validate_label(pair: LabelledPair) -> None:
    """Raise InputError unless, on the witness, only the faithful port is close to Octave."""
    with tempfile.TemporaryDirectory() as directory:
        run = WitnessRun(pair, Path(directory))
    try:
        faithful_leaves = run.measure_port(pair.python)
    except StructureMismatchError as error:
        raise InputError(f"the faithful port differs: {error}") from error
    for leaf in faithful_leaves:
        if not leaf.is_close:
            raise InputError(f"the faithful port's {leaf.path} is off by {leaf.errors.max():.3g}")
    try:
        faulty_leaves = run.measure_port(pair.faulty)
    except StructureMismatchError:
        return
    if not any(map(LeafError.exceeds_rounding, faulty_leaves, faithful_leaves)):
        raise InputError("the faulty port does not differ on the witness")


def report_labels(pairs: Sequence[LabelledPair]) -> bool:
    """Print each invalid label and the totals. Return whether all labels are valid."""
    valid_count = 0
    for pair in pairs:
        try:
            validate_label(pair)
            valid_count += 1
        except OctavePortError as error:
            print(f"{pair.name}: {error}", flush=True)
    subtle_count = sum(pair.subtle for pair in pairs)
    print(f"{valid_count} of {len(pairs)} labels are valid; {subtle_count} pairs are subtle.")
    return valid_count == len(pairs)
