"""Limits on what a function under test may read and return."""

# Each file is hashed into the recording, and copied to the temporary directory for each job.
MAX_DATA_FILES = 10_000
MAX_DATA_FILE_BYTES = 1_000_000_000
# The parent reads a reply into memory at once.
MAX_REPLY_BYTES = 1_000_000_000
# The answers to a script's questions travel with each job, and are stored in its recording.
MAX_STDIN_BYTES = 1_000_000
