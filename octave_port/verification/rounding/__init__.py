"""Measure how far rounding error can move the reference's outputs."""
