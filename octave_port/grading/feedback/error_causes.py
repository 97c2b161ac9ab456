"""Find the cause of an error, a timeout or a crash, from what Octave or Python reported."""

import re
from collections.abc import Container

from octave_port.execution.calls import OVERSIZED_REPLY, Outcome
from octave_port.grading.discovery.candidates import Candidate
from octave_port.grading.discovery.octave_code import OctaveCandidate
from octave_port.grading.discovery.python_code import PythonCandidate
from octave_port.grading.feedback import causes, matlab_features
from octave_port.grading.feedback.causes import GradingCause
from octave_port.grading.invocation.error_kinds import (
    EXPLICIT_PYTHON_ERROR,
    OUT_OF_MEMORY,
    is_parse_error,
)

_UNDEFINED_NAME = re.compile(r"'(\w+)' (?:undefined|is not defined)")
_UNKNOWN_FUNCTION_NAME = re.compile(
    r"(?:\w+: invalid function NAME: |feval: function '|invalid function handle.* @)(\w+)"
)
_FILE_ERROR = re.compile(
    r"^(?:FileNotFound|OS|IO)Error|^[\w:-]*: (?:\w*(?:load|read|open)\w*|importdata|textscan): "
)
# The first pattern that matches `KIND: MESSAGE` decides.
_CAUSES_BY_PATTERN = {
    r"^octave_port:input|^EOFError": causes.KEYBOARD_INPUT,
    OUT_OF_MEMORY: causes.OUT_OF_MEMORY,
    r"^RecursionError|^[\w:-]*: max_recursion_depth": causes.INFINITE_RECURSION,
    r"^ModuleNotFoundError.*octave_port": causes.IMPORTS_GRADER,
    r"^(ModuleNotFound|Import)Error": causes.MISSING_MODULE,
    r"^ScriptVariableError": causes.SCRIPT_VARIABLE,
    r"^\w+Error: .*'PlotStub'": causes.PLOT_VALUE,
    r"^AttributeError: .* has no attribute "
    r"'(columns|i?loc|to_numpy|values)'": causes.EXPECTS_PANDAS,
    r"^TabError|^SyntaxError: (Missing parentheses|multiple exception)": causes.PYTHON_2,
    r"^NameError: name '(xrange|raw_input|reduce|unicode|long)'": causes.PYTHON_2,
    r"^(Syntax|Indentation)Error": causes.SYNTAX_ERROR,
    r"(?s)^(Attribute|Type)Error: .*(removed .*NumPy|deprecated alias"
    r"|only 0-dimensional arrays|'scipy' has no attribute)": causes.OLD_NUMPY,
    r"^: (pkg: )?package \S+ is not installed": causes.MISSING_FUNCTION,
    r"^: (\w+: )?(no graphics toolkit|invalid (graphics )?handle)": causes.NEEDS_DISPLAY,
    r"called with too many inputs"
    r"|^TypeError: .*(positional argument|required positional)": causes.ARGUMENT_COUNT,
    r"called with too many outputs": causes.TOO_FEW_OUTPUTS,
    r"nonconformant|not aligned|could not be broadcast"
    r"|mismatch in its core|dimension mismatch": causes.NONCONFORMANT,
    r"only square matrix|for x\^[yA]": causes.MATRIX_POWER,
    r"array element with a sequence": causes.VECTOR_FOR_SCALAR,
    r"^IndexError|^Octave:(index-out|bad-index)": causes.INDEX_OUT_OF_RANGE,
}


def find_error_cause(
    outcome: Outcome, candidate: Candidate, data_file_names: Container[str]
) -> GradingCause:
    """Return why the call of `candidate` that had `outcome` did not return."""
    if outcome.status == "timeout":
        return causes.TIMEOUT
    if outcome.status != "error":
        return causes.OVERSIZED_OUTPUT if outcome.error_kind == OVERSIZED_REPLY else causes.CRASH
    if _is_explicit(outcome, candidate):
        return causes.RAISES_ERROR
    if isinstance(candidate, OctaveCandidate) and (
        cause := _find_octave_cause(outcome.message, candidate)
    ):
        return cause
    text = f"{outcome.error_kind}: {outcome.message}"
    message_words = {word.rstrip(".") for word in re.findall(r"[\w.-]+", outcome.message)}
    if _FILE_ERROR.match(text) and any(word in data_file_names for word in message_words):
        return causes.READS_DATA_FILE
    for pattern, cause in _CAUSES_BY_PATTERN.items():
        if re.search(pattern, text):
            return cause
    if not (undefined := _UNDEFINED_NAME.search(outcome.message)):
        return causes.RAISES_ERROR
    if isinstance(candidate, PythonCandidate) and undefined[1] in candidate.main_block_names:
        return causes.MAIN_BLOCK_NAME
    return causes.UNDEFINED_NAME


def _is_explicit(outcome: Outcome, candidate: Candidate) -> bool:
    """Return whether the student wrote the error's message, which then says nothing reliable."""
    if isinstance(candidate, OctaveCandidate):
        # Octave's own errors have no identifier, or one that starts with its name.
        return not re.match(r"$|Octave:|MATLAB:|octave_port:", outcome.error_kind)
    return outcome.error_kind in (EXPLICIT_PYTHON_ERROR, "NotImplementedError")


def _find_octave_cause(message: str, candidate: OctaveCandidate) -> GradingCause | None:
    """Return the cause of a parse error, or of an error in code that is valid MATLAB."""
    function = candidate.function
    # A parse error quotes the student's line, so no other pattern may be matched against it.
    if is_parse_error(message):
        is_valid_matlab = matlab_features.is_unsupported_syntax(function, message)
        return causes.UNSUPPORTED_SYNTAX if is_valid_matlab else causes.SYNTAX_ERROR
    if undefined := _UNDEFINED_NAME.search(message) or _UNKNOWN_FUNCTION_NAME.match(message):
        is_valid_matlab = matlab_features.is_missing_feature(function, undefined[1])
    else:
        is_valid_matlab = matlab_features.is_rejected_feature(function, message)
        is_valid_matlab = is_valid_matlab or matlab_features.has_misread_call(function)
    return causes.MISSING_FUNCTION if is_valid_matlab else None
