"""Find the definitions of the assignment's functions in a submission."""
