"""The model of Octave values, with its conversion, traversal, codec and formatting."""
