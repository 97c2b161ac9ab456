"""The upload tool that comes with each machine-learning exercise, and is not course code."""

SUBMIT_FUNCTION = "submit"
# Beside that function's file: its helpers.
SUBMIT_LIBRARY_DIRECTORY = "lib"
