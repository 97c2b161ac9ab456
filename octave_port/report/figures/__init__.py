"""Images of captured figures, for the HTML page."""
