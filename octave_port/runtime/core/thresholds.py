"""The limit on a descent's length, and the sizes at which the kernels change algorithm."""

# `J_history` holds one double for each step: 800 MB at this limit.
MAX_STEPS = 100_000_000

# Up to both of these, which cover the course's data, every operation is Octave's, in its order.
# Above them a regrouped computation is much faster, and agrees within rounding.
SAME_BITS_ROWS = 1_000
SAME_BITS_ENTRIES = 50_000

# A block of this many rows stays in the cache while it is reordered.
BLOCK_ROWS = 2_048
