"""The set of cases that an input spec allows: its bounds, its members and its duplicates."""
