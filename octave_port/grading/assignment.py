"""Load an assignment file: its references, their inputs, and the points for each output."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from pydantic import BaseModel, Field, ValidationError

from octave_port.courses.assignments import DEFAULT_ASSIGNMENT_PATH, DEFAULT_REFERENCE_DIRECTORY
from octave_port.errors import InputError
from octave_port.execution.drivers.python_driver import normalize_name
from octave_port.grading import limits
from octave_port.project.toml_files import format_key_path, load_toml_file
from octave_port.spec.model import InputSpec
from octave_port.spec.numeric import validate_numeric_spec
from octave_port.spec.parser import parse_input_spec
from octave_port.syntax.functions import OctaveFunction

# Increment when recording applies a new check, so that cached expected outputs are recorded again.
_RECORDING_VERSION = 2
# Scores are rounded to six decimals, which a double represents well up to this size.
_MAX_POINTS = 1e6
# Within the range of a TOML integer, which has 64 bits.
_SEED_UPPER_BOUND = 2**62
# The lengths of `function 1 points` and `function 1 case_group 1 count`. Any further part of a
# Pydantic error location is a member of a union type, not a key.
_FUNCTION_KEY_DEPTH = 3
_CASE_GROUP_KEY_DEPTH = 5

_Points = Annotated[float, Field(ge=0, le=_MAX_POINTS)]


class _CaseGroup(BaseModel, extra="forbid"):
    """The schema of a `[[function.case_group]]` table. Its fields are the TOML keys."""

    count: int = Field(ge=1)
    inputs: str


class _Function(BaseModel, extra="forbid"):
    """The schema of a `[[function]]` table. Its fields are the TOML keys."""

    reference: str
    inputs: str
    points: _Points | dict[str, _Points] = 10
    hint: str | None = None
    curve: str | None = None
    case_group: list[_CaseGroup] = Field([], max_length=limits.MAX_CASE_GROUPS)


class _AssignmentFile(BaseModel, extra="forbid"):
    """The schema of the top-level table. Its fields are the TOML keys."""

    title: str = "Assignment"
    cases: int = Field(100, ge=limits.MIN_CASES, le=limits.MAX_CASES)
    seed: int = Field(1, ge=0, lt=_SEED_UPPER_BOUND)
    function: list[_Function] = Field(min_length=1, max_length=limits.MAX_FUNCTIONS)


class Rubric(BaseModel, frozen=True):
    """The signature and points of a function: all that is disclosed to students."""

    name: str
    parameters: tuple[str, ...]
    # By output name, in the order of the outputs.
    points: dict[str, _Points] = Field(min_length=1)
    hint: str | None = None
    # The name of an output that has one number per iteration, which the pages plot.
    curve: str | None = None

    @property
    def max_score(self) -> float:
        """Return the sum of `points`, without the rounding error of fractional shares."""
        return round(sum(self.points.values()), 6)


@dataclass(frozen=True)
class CaseGroup:
    """`count` of a function's cases, generated from one inputs line."""

    count: int
    input_spec: InputSpec


@dataclass(frozen=True)
class Task:
    """One function of an assignment."""

    rubric: Rubric
    # The first group has the function's `inputs`, and all cases that are in no other group.
    case_groups: tuple[CaseGroup, ...]
    reference: OctaveFunction
    reference_path: Path


@dataclass(frozen=True)
class Assignment:
    """A validated assignment file, with its references loaded."""

    title: str
    # The number of cases per function.
    case_count: int
    seed: int
    # By function name, in the order of the file.
    tasks: dict[str, Task]
    # The names of the functions that earn points. The others are graded only as helpers.
    scored_names: tuple[str, ...]

    @property
    def fingerprint(self) -> str:
        """Return a digest of the settings and sources that determine cases and expected outputs."""
        groups = [
            (name, task.reference.fingerprint, group.count, group.input_spec.text)
            for name, task in self.tasks.items()
            for group in task.case_groups
        ]
        return hashlib.sha256(ascii((_RECORDING_VERSION, self.seed, groups)).encode()).hexdigest()


def load_assignment(
    path: Path | None = None, requested_names: Sequence[str] | None = None
) -> Assignment:
    """Return the assignment at `path`, or the default one, scoring only `requested_names`."""
    reference_directory = path.parent if path else DEFAULT_REFERENCE_DIRECTORY
    path = path or DEFAULT_ASSIGNMENT_PATH
    settings = load_toml_file(
        path,
        _AssignmentFile.model_validate,
        _format_validation_error,
        parse_error_template="{path} is not valid TOML in UTF-8: {error}",
    )
    tasks: dict[str, Task] = {}
    for table in settings.function:
        try:
            task = _load_task(table, reference_directory, settings.cases)
        except InputError as error:
            raise InputError(f"{path}, {table.reference}: {error}") from None
        if normalize_name(task.rubric.name) in map(normalize_name, tasks):
            raise InputError(f"{path} lists {task.rubric.name} twice")
        tasks[task.rubric.name] = task
    scored_names = select_function_names(list(tasks), requested_names)
    if not any(tasks[name].rubric.max_score for name in scored_names):
        raise InputError(f"{path}: the functions are worth no points")
    return Assignment(settings.title, settings.cases, settings.seed, tasks, scored_names)


def select_function_names(
    names: Sequence[str], requested_names: Sequence[str] | None
) -> tuple[str, ...]:
    """Return those of `names` that `requested_names` lists, or all of them if it is empty.

    `requested_names` holds the arguments of `--only`, each of which may be a comma-separated list.
    """
    unmatched_names = {
        normalize_name(name): name
        for argument in requested_names or names
        for name in argument.replace(",", " ").split()
    }
    selected = tuple(name for name in names if unmatched_names.pop(normalize_name(name), None))
    if unmatched_names or not selected:
        unknown = ", ".join(unmatched_names.values())
        raise InputError(f"--only: no function named {unknown!r}. There are: {', '.join(names)}")
    return selected


def _format_validation_error(error: ValidationError) -> str:
    """Describe the first unknown key, which is often a misspelled one, or else the first error."""
    details = max(error.errors(), key=lambda details: details["type"] == "extra_forbidden")
    depth = _CASE_GROUP_KEY_DEPTH if "case_group" in details["loc"] else _FUNCTION_KEY_DEPTH
    message = "unknown key" if details["type"] == "extra_forbidden" else details["msg"].lower()
    return (
        f"{format_key_path(details['loc'][:depth])}: {message}. Each function is a [[function]] "
        "table with the keys reference, inputs, points, and optionally hint, curve and case_group."
    )


def _load_task(table: _Function, reference_directory: Path, case_count: int) -> Task:
    reference_path = reference_directory / table.reference.replace("\\", "/")
    reference = OctaveFunction.from_path(reference_path)
    case_groups = _parse_case_groups(table, len(reference.parameters), case_count)
    return Task(_build_rubric(table, reference), case_groups, reference, reference_path)


def _parse_case_groups(
    table: _Function, parameter_count: int, case_count: int
) -> tuple[CaseGroup, ...]:
    """Return the groups that divide `case_count` cases, starting with that of `table.inputs`."""
    grouped_count = sum(group.count for group in table.case_group)
    if grouped_count > case_count // 2:
        raise InputError(
            f"the `case_group` counts add up to {grouped_count}; "
            f"the limit is half of `cases`, {case_count // 2}"
        )
    groups = (
        CaseGroup(case_count - grouped_count, parse_input_spec(table.inputs)),
        *(CaseGroup(group.count, parse_input_spec(group.inputs)) for group in table.case_group),
    )
    for group in groups:
        validate_numeric_spec(group.input_spec, "grade")
        if len(group.input_spec.parameters) != parameter_count:
            raise InputError(
                f"`inputs` lists {len(group.input_spec.parameters)} arguments, "
                f"but the function takes {parameter_count}"
            )
    return groups


def _build_rubric(table: _Function, reference: OctaveFunction) -> Rubric:
    """Return the rubric of `table`. A single number of points is divided evenly among outputs."""
    outputs = reference.outputs
    if not outputs or "varargout" in outputs:
        raise InputError("a reference has to name its outputs")
    points = table.points
    if not isinstance(points, dict):
        points = dict.fromkeys(outputs, points / len(outputs))
    if set(points) != set(outputs):
        raise InputError(f"`points` has to name each output, and no other: {', '.join(outputs)}")
    if table.curve not in (None, *outputs):
        raise InputError(f"`curve` has to be one of its outputs: {', '.join(outputs)}")
    return Rubric(
        name=reference.name,
        parameters=reference.parameters,
        points={name: points[name] for name in outputs},
        hint=table.hint,
        curve=table.curve,
    )
