"""Rewrite operators, indices and built-ins as plain NumPy where the types allow."""
