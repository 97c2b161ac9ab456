"""Flatten the outputs of the reference to leaves, and align other outcomes to them."""
