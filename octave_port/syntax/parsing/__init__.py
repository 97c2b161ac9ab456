"""Convert tokens to a syntax tree. `octave_port.syntax.parser` has the entry points."""
