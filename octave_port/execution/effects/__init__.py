"""Run a script, or a function that has no outputs, and return what it did."""
