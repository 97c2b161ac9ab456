"""What the code, the names and the help text of a function say about its arguments."""
