"""Detection of the separator, the header and the columns from the first lines of a file."""
