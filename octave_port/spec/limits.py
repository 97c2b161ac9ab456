"""Limits on an inputs line."""

# Each is far above what a user types, and bounds the parser's time and recursion depth.
MAX_INPUTS_LENGTH = 2_000
MAX_INPUTS_NESTING = 20
MAX_ARGUMENTS = 50
MAX_DECLARED_DIMENSIONS = 4

# A double holds every integer up to this magnitude.
MAX_INTEGER_BOUND = 2**53
# The width of a range within this magnitude does not overflow.
MAX_REAL_BOUND = 1e300
# The same for the class single, just below its largest finite value.
MAX_SINGLE_BOUND = 1e38
