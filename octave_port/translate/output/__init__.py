"""Write the output directory of a translation, preserving user-modified files."""
