"""Find the first variable whose value in the port explains a failure."""
