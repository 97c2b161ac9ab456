"""The grader's own causes, each with its stable identifier, its status and its text."""

from typing import NamedTuple

from octave_port.grading.results import FunctionResult, Status


class GradingCause(NamedTuple):
    id: str
    status: Status
    text: str

    def build_result(self, max_score: float, detail: str | None) -> FunctionResult:
        """Return a result with this cause and no points."""
        return FunctionResult(
            status=self.status,
            cause=self.text,
            cause_id=self.id,
            detail=detail,
            max_score=max_score,
        )


# The function could not be selected or run.
NOT_SUBMITTED = GradingCause("not_submitted", "missing", "it was not handed in")
OTHER_NAME = GradingCause(
    "other_name", "review", "it may have been handed in under another name or in another form"
)
CONFLICTING_DEFINITIONS = GradingCause(
    "conflicting_definitions", "review", "there are two or more differing versions of it"
)
UNREADABLE_FILES = GradingCause(
    "unreadable_files", "review", "it may be in a part of the submission that could not be read"
)
GRADER_FAILURE = GradingCause("grader_failure", "review", "the grader itself failed on it")
AUTOGRADER_STOPPED = GradingCause(
    "autograder_stopped", "review", "it was not graded, because the autograder stopped first"
)
AUTOGRADER_TIME_LIMIT = GradingCause(
    "autograder_time_limit",
    "review",
    "it was not graded, because it is too slow for the autograder's time limit",
)

# The student's code is at fault.
UNFINISHED = GradingCause("unfinished", "failed", "unfinished")
TIMEOUT = GradingCause(
    "timeout", "timeout", "it does not finish in time; look for a loop that never ends"
)
OVERSIZED_OUTPUT = GradingCause("oversized_output", "error", "it returns far too many numbers")
CRASH = GradingCause("crash", "error", "it exits or crashes instead of returning")
RAISES_ERROR = GradingCause("raises_error", "error", "it stops with an error")
SYNTAX_ERROR = GradingCause("syntax_error", "error", "it has a syntax error")
UNDEFINED_NAME = GradingCause(
    "undefined_name", "error", "it uses a name that is neither an input nor defined in the function"
)
KEYBOARD_INPUT = GradingCause("keyboard_input", "error", "it waits for input from the keyboard")
OUT_OF_MEMORY = GradingCause("out_of_memory", "error", "it uses too much memory")
INFINITE_RECURSION = GradingCause("infinite_recursion", "error", "it calls itself without end")
IMPORTS_GRADER = GradingCause(
    "imports_grader", "error", "it imports the grader, which is not available"
)
ARGUMENT_COUNT = GradingCause(
    "argument_count",
    "error",
    "it, or a function that it calls, takes other inputs than it is given",
)
TOO_FEW_OUTPUTS = GradingCause(
    "too_few_outputs", "error", "it, or a function that it calls, returns too few outputs"
)
NONCONFORMANT = GradingCause("nonconformant", "error", "it combines arrays whose sizes do not fit")
MATRIX_POWER = GradingCause(
    "matrix_power", "error", "it uses ^, the matrix power, where .^ is meant"
)
VECTOR_FOR_SCALAR = GradingCause(
    "vector_for_scalar", "error", "it stores a vector where one number belongs"
)
INDEX_OUT_OF_RANGE = GradingCause("index_out_of_range", "error", "it indexes outside an array")

# The code may be correct in the student's environment, so a person decides.
MISSING_MODULE = GradingCause(
    "missing_module", "review", "it imports a module that the grader lacks"
)
MISSING_FUNCTION = GradingCause(
    "missing_function", "review", "it uses a MATLAB function or option that this Octave lacks"
)
UNSUPPORTED_SYNTAX = GradingCause(
    "unsupported_syntax", "review", "it uses syntax that this Octave lacks"
)
PLOT_VALUE = GradingCause(
    "plot_value", "review", "its result may depend on what a plotting call returns"
)
PLOT_ERROR = GradingCause(
    "plot_error",
    "review",
    "a plotting statement raises an error, and the grader does not draw plots",
)
NEEDS_DISPLAY = GradingCause("needs_display", "review", "it needs a screen to draw on")
PYTHON_2 = GradingCause("python_2", "review", "it is written for Python 2")
OLD_NUMPY = GradingCause(
    "old_numpy", "review", "it may rely on an older NumPy or SciPy than the grader's"
)
EXPECTS_PANDAS = GradingCause(
    "expects_pandas", "review", "it expects pandas tables, and is given NumPy arrays"
)
SCRIPT_VARIABLE = GradingCause(
    "script_variable", "review", "it uses a variable that the script sets from its data"
)
MAIN_BLOCK_NAME = GradingCause(
    "main_block_name", "review", "it uses a name that only the script's __main__ block sets"
)
READS_DATA_FILE = GradingCause(
    "reads_data_file",
    "review",
    "it reads one of the student's data files, which the sandbox does not hold",
)
