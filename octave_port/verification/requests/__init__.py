"""Set up one requested check: its options, its live or recorded reference, and its candidate."""
