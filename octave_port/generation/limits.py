"""Limits on the cases of one check, which bound its time and memory."""

# Far more than a verdict needs, so a larger count is probably a typing mistake.
MAX_CASES = 1_000_000
# 32 MiB of doubles: twice a 5,000 x 400 data set. A case's perturbed copies still fit in memory.
MAX_ELEMENTS_PER_CASE = 2**22
# A case with more elements is slow to run, so it is generated only if the spec allows no smaller.
LARGE_CASE_ELEMENTS = 1_000_000
# About the largest number in a random case without a declared range.
MAX_RANDOM_MAGNITUDE = 1e6
# A finite domain of up to this many times the requested number of cases is enumerated.
MAX_ENUMERATION_FACTOR = 5
