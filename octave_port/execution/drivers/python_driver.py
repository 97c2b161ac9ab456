"""Call a Python function on each case of a job, and write the reply."""

import inspect
import json
import os
import re
import sys
import traceback
import types
import warnings
from collections.abc import Callable
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from ...values import codec
from ...values.model import Value
from .defects import is_defect
from .job_queue import receive_job_numbers
from .protocol import (
    ARGUMENT_ERROR_KIND,
    MAX_MESSAGE_CHARACTERS,
    SCRATCH_VARIABLE,
    ReplyLimits,
    ResultCode,
)
from .python_arguments import ArgumentConverter, take_snapshot
from .python_loader import LIBRARY_PREFIXES, load_module, validate_signature
from .python_sampling import CallableSampler
from .python_values import ReplyConverter, split_outputs
from .replay import CallReplayer, install_shadows

# Python has no `nargout`: a call has one result, which may be a tuple.
_PYTHON_NARGOUT = 1


def serve_jobs(
    function: Callable[..., Any] | None = None, job_class: "type[PythonJob] | None" = None
) -> None:
    """Run each job until the parent exits, on `function` or else on the one that the job names."""
    scratch = Path(os.environ[SCRATCH_VARIABLE])
    job_numbers = receive_job_numbers(lambda: os._exit(1))
    sys.dont_write_bytecode = True  # leave the user's directory unchanged
    sys.stdin = Path(os.devnull).open()  # noqa: SIM115
    sys.stdout = sys.stderr = Path(os.devnull).open("w", errors="replace")  # noqa: SIM115
    for descriptor in (1, 2):
        os.dup2(sys.stdout.fileno(), descriptor)
    for job_number in job_numbers:
        with (scratch / "progress").open("ab", buffering=0) as progress:
            directory = scratch / "jobs" / str(job_number)
            job = (job_class or PythonJob)(directory, partial(progress.write, b"."))
            reply = job.build_reply(function)
            (scratch / "reply").write_bytes(codec.encode_values([job_number, *reply]))
            progress.write(b"!")


class PythonJob:
    """The request in `directory`, and the state that its calls share."""

    def __init__(self, directory: Path, report_progress: Callable[[], object]) -> None:
        report_progress()
        self._directory, self._report_progress = directory, report_progress
        self._options = json.loads((directory / "job.json").read_bytes())
        request: list[Any] = codec.decode_values((directory / "request").read_bytes())
        options, argument_counts, replay_counts, output_counts, _, *remaining = request
        self._nargout, _, max_values, max_elements, is_numeric_only = map(int, options)
        self._limits = ReplyLimits(max_values, max_elements, bool(is_numeric_only))
        values = iter(remaining)
        self._cases: list[list[Any]] = [
            list(islice(values, count)) for count in argument_counts.astype(int).tolist()
        ]
        self._seeds = [int(case.pop()) for case in self._cases if self._options["has_seeds"]]
        outputs_by_call = (list(islice(values, int(count))) for count in output_counts)
        self._replays = [list(islice(outputs_by_call, int(count))) for count in replay_counts]
        self._converter = ReplyConverter(self._limits)
        self._replayer = CallReplayer(self._converter.convert_object)

    def build_reply(self, function: Callable[..., Any] | None) -> list[Any]:
        """Load and run the function. Return the values of the reply that follow the job number."""
        if not self._seeds:
            return self._run_port(function)
        from .draws.function_calls import prepare_port

        with prepare_port(function):
            return self._run_port(function)

    def _run_port(self, function: Callable[..., Any] | None) -> list[Any]:
        options = self._options
        self._replayer.activate_shadows(options["replayed_functions"])
        try:
            module, function = self._load_port(function)
        except (Exception, SystemExit) as error:
            return [*self._describe_error(error)]
        self._replayer.calls.clear()  # calls made while loading belong to no case
        argument_converter = ArgumentConverter(
            options["flat_indices"],
            options["flattens_nested_vectors"],
            partial(_find_optional_function, module),
        )
        if tracing := options["tracing"]:
            return self._run_cases(_add_tracing(function, *tracing), argument_converter)
        with install_shadows(function.__globals__ if self._replays else {}):
            return self._run_cases(function, argument_converter)

    def _load_port(
        self, function: Callable[..., Any] | None
    ) -> tuple[types.ModuleType | None, Callable[..., Any]]:
        """Return the module of the function to call, and that function."""
        options, argument_counts = self._options, self._options["argument_counts"]
        if function:
            module = inspect.getmodule(function)
        else:
            module = load_module(self._directory / options["path"])
            allows_constant = not (any(argument_counts) or self._limits.is_numeric_only)
            function = _find_port(module, options["name"], allows_constant)
        validate_signature(function, argument_counts)
        return module, function

    def _call_port(
        self, function: Callable[..., Any], case: list[Value], arguments: list[Any]
    ) -> tuple[list[Value], BaseException | None]:
        """Return the outputs for `case`, which `arguments` represents, and the call's error."""
        options = self._options
        try:
            results = split_outputs(
                function(*arguments),
                self._nargout,
                options["has_varargout"],
                self._limits.is_numeric_only,
            )
            sample = None
            if options["samples_functions"]:
                sample = CallableSampler(case, options["flattens_nested_vectors"]).sample_callable
            return [self._converter.convert_object(result, sample) for result in results], None
        except Exception as error:
            return [], error

    def _call_with_draws(
        self, seed: int, function: Callable[..., Any], case: list[Value], arguments: list[Any]
    ) -> tuple[list[Value], BaseException | None]:
        """Return what `_call_port` does with the random numbers of `seed`, or else their log."""
        from .draws.function_calls import create_recorder

        logs_draws = self._options["logs_draws"]
        with create_recorder(seed, has_locations=logs_draws) as recorder:
            result = self._call_port(function, case, arguments)
        return ([recorder.collect_draws()], None) if logs_draws else result

    def _describe_error(self, error: BaseException) -> tuple[str, str]:
        """Return the class name of `error`, and its message with its location in the user's code.

        An error that a file of the job raises, such as the grader's loader, has no such location.
        """
        locations = [
            (Path(file), line)
            for frame, line in traceback.walk_tb(error.__traceback__)
            if not (file := frame.f_code.co_filename).startswith(LIBRARY_PREFIXES)
        ]
        message = str(error).replace("\0", "")[:MAX_MESSAGE_CHARACTERS]
        for path, line in locations[-1:]:
            if not path.is_relative_to(self._directory.parent):
                message += f" ({path.name}, line {line})"
        return type(error).__name__, message

    def _run_cases(
        self, function: Callable[..., Any], argument_converter: ArgumentConverter
    ) -> list[Any]:
        calls = self._replayer.calls
        case_rows: list[int] = []
        notes: list[str] = []
        outputs: list[Value] = []
        is_mutated = np.zeros((len(self._cases), max(map(len, self._cases))), bool)
        categories: list[str] = []
        warnings.showwarning = lambda message, category, *rest: categories.append(category.__name__)
        warnings.simplefilter("always")
        for index, case in enumerate(self._cases):
            self._report_progress()
            try:
                arguments = argument_converter.convert_case(case)
            except Exception as error:
                return [ARGUMENT_ERROR_KIND, self._describe_error(error)[1]]
            snapshots = list(map(take_snapshot, arguments))
            categories[:] = [""]
            previous_call_count = len(calls)
            if self._replays:
                self._replayer.begin_case(self._replays[index])
            call = (
                partial(self._call_with_draws, self._seeds[index])
                if self._seeds
                else self._call_port
            )
            case_outputs, call_error = call(function, case, arguments)
            outputs += case_outputs
            if call_error is None:
                code = ResultCode.RETURNED
                notes += ("", "", categories[-1])
            else:
                code = ResultCode.DEFECT if is_defect(call_error) else ResultCode.ERROR
                notes += (*self._describe_error(call_error), categories[-1])
                del call_error  # its traceback holds the variables of the failed call
            case_rows += (code, len(case_outputs), len(calls) - previous_call_count)
            if (final_snapshots := list(map(take_snapshot, arguments))) != snapshots:
                pairs = zip(snapshots, final_snapshots, strict=True)
                is_mutated[index, : len(case)] = [before != after for before, after in pairs]
        self._report_progress()
        call_rows = [(index, _PYTHON_NARGOUT, len(arguments)) for index, arguments in calls]
        outputs += chain.from_iterable(arguments for _, arguments in calls)
        return [
            np.array(case_rows, float).reshape(-1, 3),
            is_mutated,
            "\0".join(notes),
            np.array(call_rows, float).reshape(-1, 3),
            np.empty(0),  # Python sends an omitted value as Opaque, so it lists none
            *self._converter.omit_oversized_values(outputs),
        ]


def _add_tracing(
    function: Callable[..., Any], keys: list[str], limits: list[int]
) -> Callable[..., Any]:
    """Return a function that returns the trace of `function`, for the normalized names `keys`."""
    from .python_tracing import TraceLimits, trace_call

    is_traced = cache(lambda name: normalize_name(name) in keys)
    return partial(trace_call, function, is_traced, TraceLimits(*limits), LIBRARY_PREFIXES)


def normalize_name(name: str) -> str:
    """Return a key that is equal for the camelCase and snake_case spellings of `name`."""
    return re.sub("[_-]", "", name).lower()


def find_function(module: types.ModuleType, name: str) -> Any:
    """Return the callable `name` of `module`, in any spelling. Raise LookupError if not unique."""
    matches = {
        key: value
        for key, value in vars(module).items()
        if callable(value) and normalize_name(key) == normalize_name(name)
    }
    # A definition takes precedence over an import, which may be the original that it replaces.
    definitions = {
        key: value
        for key, value in matches.items()
        if getattr(value, "__module__", "") == module.__name__
    }
    matches = definitions or matches
    if name in matches:
        return matches[name]
    if len(set(map(id, matches.values()))) == 1:
        return matches.popitem()[1]
    description = f"both {' and '.join(matches)}" if matches else f"no function named {name}"
    raise LookupError(f"it has {description}; name the one to check as FILE.py:name")


def _find_port(module: types.ModuleType, name: str, allows_constant: bool) -> Any:
    """Return the function `name`, or else one that returns the constant `name` of `module`."""
    try:
        return find_function(module, name)
    except LookupError:
        value = vars(module).get(name)
        if value is None or isinstance(value, types.ModuleType):
            raise
        if not allows_constant:
            raise LookupError(
                f"{name} has type {type(value).__name__}, and is no function"
            ) from None
        return lambda: value


def _find_optional_function(module: types.ModuleType | None, name: str) -> Any:
    """Return what `find_function` does, or None if there is no `module` or no unique match."""
    try:
        return module and find_function(module, name)
    except LookupError:
        return None
