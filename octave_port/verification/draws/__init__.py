"""Decide whether two runs received the same random numbers, so that a difference is a fault."""
