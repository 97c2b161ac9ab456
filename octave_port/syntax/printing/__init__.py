"""Convert a syntax tree to source text."""
