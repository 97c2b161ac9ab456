"""Count the results of a check, and decide whether agreement on them is a pass."""
