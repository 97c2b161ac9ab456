"""Compare the effects of two runs: printed numbers, figures, files and variables."""
