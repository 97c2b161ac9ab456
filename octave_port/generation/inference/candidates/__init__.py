"""The forms that each argument may have, and the search for a call that returns."""
