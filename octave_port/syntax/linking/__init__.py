"""Find the helpers of a function on a load path, and give them names in one namespace."""
