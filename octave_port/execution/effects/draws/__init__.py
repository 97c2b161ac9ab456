"""The random numbers that both languages share, and the log of their draws."""
