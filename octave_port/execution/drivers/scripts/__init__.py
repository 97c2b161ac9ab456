"""The Python driver that reports what a port prints, plots, writes and assigns."""
