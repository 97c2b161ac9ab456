"""Give a port a temporary copy of the files that it uses."""
