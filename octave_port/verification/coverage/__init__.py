"""The targeted cases of a check, and the measures of how strong its pass is."""
