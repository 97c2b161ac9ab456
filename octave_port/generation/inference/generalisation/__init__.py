"""Turn one call that returns into an inputs line that covers many."""
