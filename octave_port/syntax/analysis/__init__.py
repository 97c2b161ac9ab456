"""Derive facts about Octave code from its tokens and its syntax tree."""
