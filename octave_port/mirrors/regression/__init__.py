"""Regression code that the mirrors share with `fit`."""
