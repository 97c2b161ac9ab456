"""Shadow a function to log, stub or replay its calls."""
