"""Produce the cases of a check, and shrink a failing one."""
