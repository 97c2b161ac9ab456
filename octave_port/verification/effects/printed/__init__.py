"""Compare the numbers that two runs print, whatever their wording and layout."""
