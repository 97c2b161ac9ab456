"""Infer an inputs line for a function that has none."""
