"""Capture of figures in a worker: the Matplotlib recorder, and the code of the Octave shadows."""
