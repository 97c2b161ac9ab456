"""The Python side of `Shadow.replay`: log a function's calls, and return outputs from the request.

`octave_port_replay.m` is the Octave side.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

from ...values.conversion import to_python
from ...values.model import Value

# The shadows of the running job, by name, for an entry point that loads further modules.
active_shadows: dict[str, Callable[..., Any]] = {}


class CallReplayer:
    """Creates the shadows of one job, and holds the log of their calls."""

    def __init__(self, convert_object: Callable[[object], Value]) -> None:
        self._convert_object = convert_object
        self._outputs_by_call: Iterator[Sequence[Value]] = iter(())
        # The index of the function and the arguments of each call, for all cases so far.
        self.calls: list[tuple[int, list[Value]]] = []

    def begin_case(self, outputs_by_call: Sequence[Sequence[Value]]) -> None:
        """Make the next calls return `outputs_by_call` in order, and any later call return 0."""
        self._outputs_by_call = iter(outputs_by_call)

    def activate_shadows(self, parameters_by_name: Mapping[str, Sequence[str]]) -> None:
        """Replace `active_shadows` with a shadow for each function in `parameters_by_name`."""
        active_shadows.clear()
        for index, (name, parameters) in enumerate(parameters_by_name.items()):
            active_shadows[name] = self._create_shadow(index, parameters)

    def _create_shadow(self, index: int, parameters: Sequence[str]) -> Callable[..., Any]:
        def replay_call(*arguments: Any, **keywords: Any) -> Any:
            arguments += tuple(keywords[name] for name in parameters[len(arguments) :])
            self.calls.append((index, list(map(self._convert_object, arguments))))
            if (outputs := next(self._outputs_by_call, None)) is None:
                return 0.0
            return to_python(outputs[0]) if len(outputs) == 1 else tuple(map(to_python, outputs))

        return replay_call


@contextmanager
def install_shadows(namespace: dict[str, Any]) -> Iterator[None]:
    """Bind `active_shadows` in `namespace`, a module's globals, for the duration of the block."""
    originals = {name: namespace[name] for name in active_shadows.keys() & namespace.keys()}
    namespace.update(active_shadows)
    try:
        yield
    finally:
        for name in active_shadows:
            namespace.pop(name, None)
        namespace.update(originals)
