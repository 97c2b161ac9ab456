"""Measure how far rounding and the clock move the effects of the reference."""
