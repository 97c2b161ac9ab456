"""The model of Octave's graphics system, which runs the logged calls."""
