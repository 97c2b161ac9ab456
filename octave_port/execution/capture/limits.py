"""Limits on the calls that one run of a script captures. octave_port_capture.m receives them."""

# The numbers in the calls that one run returns, and so in one call: a 5,000 x 400 data set fits,
# and so does the reply of a sandbox.
MAX_CAPTURED_ELEMENTS = 3_000_000
# A group is the calls of one function with one argument count from one line of the script.
MAX_GROUPS_PER_FUNCTION = 64
# They are evenly spaced. A group of large calls has fewer.
MAX_CALLS_PER_GROUP = 16
# After this share of its timeout, a script is stopped at its next captured call, so that the
# earlier calls are not lost with its process.
DEADLINE_FRACTION = 0.75
