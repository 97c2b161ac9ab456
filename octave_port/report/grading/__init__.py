"""A graded class as pages, sheets, JSON and text."""
