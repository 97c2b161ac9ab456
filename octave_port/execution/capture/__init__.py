"""Run a script, and capture the arguments of its calls to chosen functions."""
