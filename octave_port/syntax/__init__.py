"""The only code that reads Octave source."""
