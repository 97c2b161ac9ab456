"""Recognise valid MATLAB that the installed Octave rejects or misreads."""

import re
from collections.abc import Iterator
from enum import StrEnum
from functools import cache

from octave_port.execution.installation import OctaveInstallation, find_octave
from octave_port.execution.interception.plot_stubs import AMBIGUOUS_NAMES
from octave_port.syntax import nodes
from octave_port.syntax.analysis import dialects
from octave_port.syntax.analysis.name_uses import NameUse, find_name_uses
from octave_port.syntax.analysis.source_file import Call
from octave_port.syntax.functions import OctaveFunction
from octave_port.syntax.lexing.lexer import tokenize

# The index of the dimension argument, which MATLAB also accepts as 'all' or as a vector.
_DIMENSION_INDEX = {
    **dict.fromkeys(["all", "any", "bounds", "geomean", "harmmean", "iqr", "mean", "median"], 1),
    **dict.fromkeys(["mode", "nanmean", "nansum", "prod", "range", "rms", "sum"], 1),
    **dict.fromkeys(["kurtosis", "mad", "max", "min", "moment", "prctile", "quantile"], 2),
    **dict.fromkeys(["skewness", "std", "var", "zscore"], 2),
}
# Options that only MATLAB's documentation can have suggested, whichever function receives them.
_OPTIONS = {
    *("comparisonmethod", "datavariables", "econ", "endpoints", "includemissing", "includenan"),
    *("like", "missingplacement", "omitmissing", "omitnan", "omitrows", "partialrows"),
    *("samplepoints", "stable", "weights"),
}
_OPTIONS_BY_FUNCTION = {
    **{name: {"linear"} for name in ("max", "min")},
    **{name: {"forward", "reverse"} for name in ("cummax", "cummin", "cumprod", "cumsum")},
    **{name: {"default"} for name in ("mean", "prod", "sum")},
    **{name: {"method"} for name in ("iqr", "prctile", "quantile")},
    "corr": {"rows", "type"},
    "interp1": {"makima"},
    "normalize": {"center", "medianiqr", "norm", "range", "scale", "zscore"},
    "round": {"decimals", "significant", "tiebreaker"},
    "sortrows": {"ascend", "descend"},
}
# Octave's errors for these functions name the function that they call.
_DELEGATES = {"std": "var", "prctile": "quantile", "nan": "NaN", "inf": "Inf"}
# Missing from both Octave's list of what it lacks and from Pygments.
_OTHER_FUNCTIONS = {
    *("allbetween", "allfinite", "anymissing", "anynan", "clip", "coder", "combinations"),
    *("createArray", "dictionary", "immse", "isapprox", "isuniform", "mae", "mape", "meanabs"),
    *("meansqr", "mse", "paddata", "pageinv", "pagemldivide", "pagemtimes", "pagenorm"),
    *("pagetranspose", "resize", "rmse", "sse", "sumabs", "sumsqr", "tensorprod", "trimdata"),
}
_LAST_VERSION_WITH_REMOVED_OPERATORS = 8
_ERROR_LOCATION = re.compile(r"near line (\d+).*? file (?:.*?[/\\])?(\w+)\.m$", re.MULTILINE)


class _Support(StrEnum):
    """How Octave treats a form of the dimension argument."""

    SUPPORTED = "supported"
    MISREAD = "misread"
    REJECTED = "rejected"


def is_unsupported_syntax(function: OctaveFunction, message: str) -> bool:
    """Return whether the line that parse error `message` names is valid in another dialect."""
    location = _ERROR_LOCATION.search(message)
    if not location or not (file := function.sources.get(location[2])):
        return False
    line = min(int(location[1]), len(file.module.lines.line_starts))
    if dialects.is_in_arguments_block(file, line):
        return True
    # Octave 7 reports an unterminated string on the following line.
    if any(dialects.has_trailing_backslash(file, number) for number in (line - 1, line)):
        return True
    major_version = int(find_octave().version.partition(".")[0])
    rejects_operators = major_version > _LAST_VERSION_WITH_REMOVED_OPERATORS
    return rejects_operators and dialects.has_removed_operator(file, line)


def is_missing_feature(function: OctaveFunction, undefined_name: str) -> bool:
    """Return whether MATLAB would define `undefined_name`, as a function or a default argument.

    As an operand, or if a signature or an output list has it, it is taken for an unset variable.
    """
    files = function.sources.values()
    if any(dialects.has_default_argument(file, undefined_name) for file in files):
        return True
    uses = find_name_uses(files, undefined_name)
    is_passed_by_name = undefined_name in function.identifiers and not any(
        undefined_name in file.names for file in files
    )
    may_be_variable = undefined_name in AMBIGUOUS_NAMES or NameUse.DECLARATION in uses
    is_bare_call = NameUse.BARE in uses and not may_be_variable
    is_called = NameUse.CALL in uses or is_passed_by_name or is_bare_call
    return is_called and NameUse.ASSIGNMENT not in uses and _is_matlab_function(undefined_name)


def is_rejected_feature(function: OctaveFunction, message: str) -> bool:
    """Return whether error `message` is Octave's response to a valid MATLAB call in `function`."""
    if re.match(r"(std|var): function called with too many outputs", message):
        return True
    if re.match(r"the \w+ function is not yet implemented", message):
        return True
    if re.match(r"operator \+: nonconformant arguments \(op1 is 1x\d+, op2 is 1x", message):
        return any(map(dialects.has_string_addition, function.sources.values()))
    # A built-in that converts a string option to a dimension omits its name from the message.
    is_anonymous = re.search(r"wrong type argument '(sq_)?string'", message)
    return any(
        is_anonymous
        or re.match(rf"(Invalid call to )?({call.name}|{_DELEGATES.get(call.name)})\b", message)
        for call in _iterate_calls(function)
        if _has_matlab_option(call) or _get_dimension_support(call) != _Support.SUPPORTED
    )


def has_misread_call(function: OctaveFunction) -> bool:
    """Return whether Octave runs a call, such as `sum(A, [1 2])`, with another meaning."""
    return any(
        _get_dimension_support(call) == _Support.MISREAD
        for call in _iterate_calls(function)
        if call.name not in function.sources
    )


def _iterate_calls(function: OctaveFunction) -> Iterator[Call]:
    """Yield each call. An argument that is a variable set to a literal becomes that literal."""
    files = function.sources.values()
    literals: dict[str, nodes.Expression] = {}
    for node in (node for file in files for node in file.all_nodes):
        match node:
            case nodes.Assignment(nodes.Name(name), "=", value):
                if isinstance(value, nodes.String) or _count_integers(value):
                    literals[name] = value
    for name, arguments in (call for file in files for call in file.calls):
        values = [literals.get(a.name, a) if isinstance(a, nodes.Name) else a for a in arguments]
        yield Call(name, values)


def _has_matlab_option(call: Call) -> bool:
    """Return whether a string or `Name=value` argument, in any case, is an option of MATLAB."""
    if call.name == "round" and len(call.arguments) == 2:
        return True
    options = set()
    for argument in call.arguments[1:]:
        match argument:
            case nodes.String(option) | nodes.Assignment(nodes.Name(option)):
                options.add(option.lower())
    return bool(options & {*_OPTIONS, *_OPTIONS_BY_FUNCTION.get(call.name, ())})


def _get_dimension_support(call: Call) -> str:
    """Return how Octave treats the dimension argument of `call`, if that is `'all'` or a vector."""
    index = _DIMENSION_INDEX.get(call.name, len(call.arguments))
    match call.arguments[index : index + 1]:
        case [nodes.String(text)] if text.lower() == "all":
            return _probe_dimension(find_octave(), call.name, "'all'")
        case [argument] if _is_dimension_vector(argument):
            return _probe_dimension(find_octave(), call.name, "[1 2]")
    return _Support.SUPPORTED


def _is_dimension_vector(argument: nodes.Expression) -> bool:
    """Return whether `argument` has the form `[1 2]`, `1:2` or `1:ndims(A)`."""
    match argument:
        case nodes.Range(nodes.Number("1"), None, nodes.Number(limit)):
            return limit.isdigit()
        case nodes.Range(nodes.Number("1"), None, nodes.Index(nodes.Name("ndims"), [nodes.Name()])):
            return True
    return _count_integers(argument) > 1


def _count_integers(expression: nodes.Expression) -> int:
    """Return the length of `expression` if it is a row of integer literals, else 0."""
    match expression:
        case nodes.Matrix([row]):
            if all(isinstance(item, nodes.Number) and item.text.isdigit() for item in row):
                return len(row)
    return 0


@cache
def _probe_dimension(octave: OctaveInstallation, name: str, dimension: str) -> str:
    """Return the `_Support` that `octave` prints. `name` and `dimension` are not student text."""
    second_argument = {"max": "[]", "min": "[]", "moment": "2"}.get(name, "1")
    arguments = ["[1 2; 4 8]", second_argument][: _DIMENSION_INDEX[name]]
    call = f"{name}({', '.join(arguments)}, {dimension})"
    is_supported = f"isscalar({call})"
    if name == "zscore":
        is_supported = f"{call}(1) != {call}(3)"
    program = (
        f"try, disp(merge({is_supported}, '{_Support.SUPPORTED}', '{_Support.MISREAD}')); "
        f"catch, disp('{_Support.REJECTED}'); end"
    )
    return octave.run_command("--eval", program).strip()


@cache
def _is_matlab_function(name: str) -> bool:
    from pygments.lexers.matlab import MatlabLexer
    from pygments.token import Name

    kind, _ = next(iter(MatlabLexer().get_tokens(f"{name}()")))
    return kind is Name.Builtin or name in _OTHER_FUNCTIONS or name in _list_unimplemented_names()


@cache
def _list_unimplemented_names() -> frozenset[str]:
    """Return Octave's list of the MATLAB and package functions that it does not have."""
    source = find_octave().run_command("--eval", "disp(fileread(which('__unimplemented__')))")
    return frozenset(token.value for token in tokenize(source) if token.kind == "string")
