"""Predicates on one failure, each of which is the symptom of a typical bug."""
