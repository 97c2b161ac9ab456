"""Run a Python script, notebook or function, and return its effects."""
