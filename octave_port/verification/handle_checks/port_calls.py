"""Run a port in a wrapper that returns the log of its calls of handles."""

import pickle
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from octave_port.execution.drivers.python_driver import find_function
from octave_port.execution.drivers.python_loader import load_module
from octave_port.execution.python_runner import PythonFunction, PythonRunner
from octave_port.handles.call_log import CallLog, LogOptions, log_calls
from octave_port.values.arguments import Case
from octave_port.values.model import Array

_WRAPPER_NAME = "octave_port_logged_port"


def collect_call_logs(
    candidate: PythonRunner, cases: Sequence[Case], options: LogOptions, timeout: float
) -> list[CallLog | None]:
    """Return the log of each of `cases`, or None for one that timed out, crashed or was skipped."""
    port = candidate.function
    wrapper: PythonFunction | Callable[..., Any]
    if isinstance(port, PythonFunction):
        source = (
            f"from {__name__} import build_wrapper_namespace\n"
            f"globals().update(build_wrapper_namespace{(str(port.path), port.name, *options)!r})\n"
        )
        path = Path(f"{_WRAPPER_NAME}.py")
        wrapper = PythonFunction(path, _WRAPPER_NAME, {path.name: source.encode()})
    else:
        wrapper = _wrap_port(port, options)
    with PythonRunner(
        wrapper, nargout=1, flat_indices=candidate.flat_indices, timeout=timeout
    ) as runner:
        runner.flattens_nested_vectors = candidate.flattens_nested_vectors
        outcomes = runner.run_cases(cases)
    # The port is the user's own code and runs with the same privileges, so its pickle is trusted.
    return [
        pickle.loads(np.asarray(outcome.outputs[0]).tobytes()) if outcome.outputs else None
        for outcome in outcomes
    ]


def build_wrapper_namespace(path: str, name: str, *options: Any) -> dict[str, Any]:
    """Return the wrapper of the port `name` at `path`, among the globals that a handle may name."""
    module = load_module(Path(path))
    wrapper = _wrap_port(find_function(module, name), LogOptions(*options))
    return {**vars(module), _WRAPPER_NAME: wrapper}


def _wrap_port(port: Callable[..., Any], options: LogOptions) -> Callable[..., Array]:
    def run_port(*arguments: Any) -> Array:
        return np.frombuffer(pickle.dumps(log_calls(port, arguments, options)), np.uint8)

    # The driver resolves the names in a handle in the module of the function that it calls.
    run_port.__module__ = getattr(port, "__module__", "")
    return run_port
