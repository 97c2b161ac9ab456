"""Rewrite scripts so that each of their effects can be attributed to a statement."""
