"""Measure the coverage of a reference, and search for the cases that extend it."""
