"""Gradebooks, Gradescope and the practice recording."""
