"""Write copies of Octave code that measure themselves as they run."""
