"""Convert Octave's syntax tree to the IR, and reject each construct that the IR cannot hold."""
