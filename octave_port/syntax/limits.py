"""Limits on the source files of one function. Each is far above the size of course code."""

MAX_M_FILE_BYTES = 1_000_000
MAX_HELPER_FILES = 500
MAX_PATH_DIRECTORIES = 2000
MAX_HELPER_BYTES = 100_000_000
