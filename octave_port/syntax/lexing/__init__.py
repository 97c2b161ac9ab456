"""Convert Octave source text to tokens."""
