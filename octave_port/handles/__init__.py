"""Python callables that evaluate Octave function handles, without Octave."""
