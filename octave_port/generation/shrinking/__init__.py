"""The simpler variants of a sample that the shrinker tries."""
