"""Check the callables that a port receives for handles against the handles in Octave."""
