"""The instructor's functions, and the expected outputs that are recorded from them."""
