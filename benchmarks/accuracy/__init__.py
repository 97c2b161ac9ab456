"""How often `verify` is right on labelled pairs of an Octave function and its ports."""
