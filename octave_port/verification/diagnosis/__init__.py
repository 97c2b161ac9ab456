"""Name the likely cause of a set of mismatches."""
