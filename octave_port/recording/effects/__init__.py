"""The recording of a script, or of a function that has effects and no outputs."""
