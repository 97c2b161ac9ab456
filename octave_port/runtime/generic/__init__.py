"""Octave's operators, indexing and built-ins on operands of any type, dispatched at run time.

The caller suppresses NumPy's floating-point warnings. An error that Octave raises too is a
ValueError or an IndexError; what Octave computes but this package does not is an UnsupportedError.
"""
