"""Read Jupyter notebooks, for a port and for a submission."""
