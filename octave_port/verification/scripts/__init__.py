"""The check of a script, or of a function that has no outputs."""
