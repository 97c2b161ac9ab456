"""Limits on the fixed calls of one check, which bound the time to parse them."""

# Each is far above what a user types. Larger data belongs in a file that a call loads.
MAX_CALLS = 2_000
MAX_CALL_LENGTH = 100_000
MAX_TOTAL_CALL_LENGTH = 1_000_000
