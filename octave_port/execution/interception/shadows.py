"""The one mechanism of interception: a replacement for a function, and its installation in a job.

In Octave a shadow is a function file that precedes the original on the path. In Python it is a
global of the calling module, which `drivers/replay.py` binds.
"""

from collections.abc import Container, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Self, TypeAlias

# Sets `call` to code that calls the original with the same arguments, which must all be text.
_QUOTE_CALL = """
quoted = cellfun(@(text) [', "' undo_string_escapes(text) '"'], varargin, 'UniformOutput', 0);
call = ['builtin("$NAME"' quoted{:} ')'];
"""


class Scope(Enum):
    """Which Octave code calls a shadow instead of the original."""

    # The user's files, if they name the function and do not define it.
    REFERENCED = auto()
    # The user's files, unless they define the function.
    UNLESS_DEFINED = auto()
    # The user's files, even if one of them is the function.
    OVERRIDE = auto()
    # Octave's library too. The original must be built in, or forwarding finds the shadow again.
    GLOBAL = auto()


@dataclass(frozen=True)
class Shadow:
    """A replacement for a function. The class methods create the usual kinds.

    `body` is Octave code that reads `varargin` and sets `varargout`. In it, `$NAME` stands for the
    function's name, and `$INDEX` for its index among the replayed functions of the job.
    """

    body: str
    scope: Scope = Scope.REFERENCED
    # Only for a replaying shadow: the function's parameters, which order Python's keywords.
    replay_parameters: tuple[str, ...] | None = None

    @classmethod
    def stub(cls, *outputs: str) -> Self:
        """Return a shadow whose outputs are the Octave expressions `outputs`."""
        return cls(f"varargout = {{{', '.join(outputs)}}};")

    @classmethod
    def stub_each_output(cls, output: str) -> Self:
        """Return a shadow that returns the Octave expression `output` for any `nargout`."""
        return cls(f"varargout(1:nargout) = {{{output}}};")

    @classmethod
    def raise_error(cls, identifier: str, message: str) -> Self:
        """Return a shadow that raises the error `identifier` with the literal text `message`."""
        quoted_message = message.replace("'", "''")
        return cls(f"builtin('error', '{identifier}', '%s', '{quoted_message}');")

    @classmethod
    def forward(cls) -> Self:
        """Return a shadow that calls the original."""
        return cls("[varargout{1:nargout}] = builtin('$NAME', varargin{:});")

    @classmethod
    def forward_in_caller(cls, always_returns: bool = False) -> Self:
        """Return a shadow that calls the original in the caller's frame, with text arguments.

        It suits a built-in that uses the caller's variables. With `always_returns`, the original is
        asked for one output even if `nargout` is 0.
        """
        with_output = cls.stub("evalin('caller', call)")
        without_output = cls("evalin('caller', [call ';']);")
        shadow = with_output if always_returns else with_output.only_if("nargout", without_output)
        return shadow.prepend_code(_QUOTE_CALL)

    @classmethod
    def replay(cls, parameters: Sequence[str]) -> Self:
        """Return a shadow, for either language, that logs each call and replays its outputs.

        The log is `Outcome.intercepted_calls`. The outputs come in order from the `replays` of
        `Runner.run_cases`; a call past the last of them returns zeros.
        """
        body = "varargout = octave_port_replay($INDEX, nargout, varargin{:});"
        return cls(body, Scope.OVERRIDE, tuple(parameters))

    def prepend_code(self, code: str) -> Self:
        """Return a copy that first runs the Octave statements `code`."""
        return replace(self, body=f"{code}\n{self.body}")

    def append_code(self, code: str) -> Self:
        """Return a copy that finally runs the Octave statements `code`."""
        return replace(self, body=f"{self.body}\n{code}")

    def only_if(self, condition: str, otherwise: "Shadow | None" = None) -> Self:
        """Return a copy that acts only if `condition` holds, and else as `otherwise`, if any."""
        alternative = f"else\n{otherwise.body}\n" if otherwise else ""
        return replace(self, body=f"if {condition}\n{self.body}\n{alternative}end")

    def with_scope(self, scope: Scope) -> Self:
        return replace(self, scope=scope)


# By the name of the function that each replaces.
Shadows: TypeAlias = Mapping[str, Shadow]


def select_shadows(shadows: Shadows, identifiers: Container[str]) -> Shadows:
    """Return those of `shadows` that apply to Octave code which has these `identifiers`."""
    return {
        name: shadow
        for name, shadow in shadows.items()
        if name in identifiers or shadow.scope is not Scope.REFERENCED
    }


def list_replayed_functions(shadows: Shadows) -> dict[str, tuple[str, ...]]:
    """Return the parameters of each function with a replaying shadow, in order of its index."""
    return {
        name: shadow.replay_parameters
        for name, shadow in shadows.items()
        if shadow.replay_parameters is not None
    }


def build_octave_files(user_files: Mapping[str, bytes], shadows: Shadows) -> dict[str, bytes]:
    """Return `user_files` and a function file for each of `shadows`, by their path in a job.

    The user's files are private functions, so they hide built-ins only from each other. The driver
    has `shadows/` on the path while the job runs.
    """
    files = {f"private/{name}": content for name, content in user_files.items()}
    indices = {name: index for index, name in enumerate(list_replayed_functions(shadows))}
    for name, shadow in shadows.items():
        path = f"shadows/{name}.m" if shadow.scope is Scope.GLOBAL else f"private/{name}.m"
        if path not in files or shadow.scope is Scope.OVERRIDE:
            body = shadow.body.replace("$NAME", name).replace("$INDEX", str(indices.get(name)))
            files[path] = f"function varargout = {name}(varargin)\n{body}\nend\n".encode()
    return files


def describe_python_shadows(shadows: Shadows) -> dict[str, tuple[str, ...]]:
    """Return `shadows` as data for the Python driver. Raise ValueError for an Octave-only one."""
    replayed_functions = list_replayed_functions(shadows)
    if names := sorted(shadows.keys() - replayed_functions.keys()):
        raise ValueError(f"the shadows of {names=} are Octave code, which Python cannot run")
    return replayed_functions
