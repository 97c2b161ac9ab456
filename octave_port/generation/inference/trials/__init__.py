"""Run candidate calls in Octave, under limits on counted work."""
