"""Submissions in, scores and gradebooks out."""
