"""Translate Octave functions to Python, and verify the translations."""
