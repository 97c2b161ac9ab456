"""The grader's limits on sizes, counts and time."""

MB = 2**20

# Exceeding one of these rejects the run.
# The grid of the overview page, and the listing of a download, are held in memory.
MAX_SUBMISSIONS = 10_000
MAX_FILES_IN_DOWNLOAD = 500_000
# With fewer cases, a function that is wrong on some inputs passes too often.
MIN_CASES = 50
# Every case of every function runs for every submission, so these bound the time of a run.
MAX_CASES = 2_000
MAX_FUNCTIONS = 100
MAX_CASE_GROUPS = 10
MAX_TOTAL_CASE_ELEMENTS = 1_000_000
# For one call of a reference. A slower one could not be graded in reasonable time.
REFERENCE_TIMEOUT_SECONDS = 10.0
# A gradebook and a key file are each read into memory.
MAX_GRADEBOOK_BYTES = 32 * MB
MAX_KEY_FILE_BYTES = 256 * MB

# Exceeding one of these sends the submission to review.
# These bound the memory and time that reading one submission takes, even a zip bomb.
MAX_FILES = 5_000
MAX_SOURCE_BYTES = 1 * MB
MAX_SUBMISSION_BYTES = 256 * MB
MAX_ZIP_NESTING = 3
# Notebooks and live scripts embed their figures.
MAX_NOTEBOOK_BYTES = 32 * MB
# The code that is searched for definitions, after extraction from notebooks.
MAX_CODE_BYTES = 4 * MB
# Only files that name one of the functions, or are imported for one, are parsed.
MAX_PARSED_PYTHON_BYTES = MB // 2
# Definitions of one function. Each of them runs on every case.
MAX_CANDIDATES = 6

# Limits on the execution of a submission.
# In seconds, for one call. A correct function takes milliseconds on the generated cases.
DEFAULT_TIMEOUT = 5.0
# All the cases of one function may take this many times the timeout of one call.
TIMEOUTS_PER_FUNCTION = 30

# A function with stubbed helpers is rerun once for each helper call that depends on the last.
MAX_STUB_ROUNDS = 12
# The reference has to compute the result of each stubbed call.
MAX_STUB_CALLS_PER_CASE = 5_000
# How many times larger than in the recorded cases a size or count may be, in a stubbed call.
MAX_STUB_GROWTH = 20

# Gradescope's default for one run of an autograder, from its troubleshooting guide.
GRADESCOPE_TIME_LIMIT_SECONDS = 600.0

# What a result stores for the pages. More would make them slow to load and hard to read.
MAX_DISPLAYED_MESSAGE_CHARACTERS = 500
MAX_DISPLAYED_CODE_CHARACTERS = 20_000
MAX_DISPLAYED_ROWS = 12
MAX_DISPLAYED_COLUMNS = 8
MAX_DISPLAYED_CURVE_POINTS = 500


class SubmissionLimitError(Exception):
    """The submission exceeds a limit. The message says which, and is shown in its feedback."""
