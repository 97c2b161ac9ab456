"""Run an Octave script, or a function with no outputs, and return its effects."""
