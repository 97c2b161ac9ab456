"""Vary the arguments of a captured call, within what the reference accepts."""
