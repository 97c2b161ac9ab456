"""Run functions on batches of cases in other processes, in Octave or Python."""
