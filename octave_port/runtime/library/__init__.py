"""Octave's built-in functions and indexing, on NumPy arrays."""
