"""Figures for scripts, drawn with Matplotlib."""
