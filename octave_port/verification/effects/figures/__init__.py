"""Compare the series in the figures of two runs."""
