"""Octave expressions from an inputs line or a call: their parsing, evaluation and results."""
