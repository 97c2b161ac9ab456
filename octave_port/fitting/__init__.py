"""Least-squares fitting of a linear model to a user's data."""
