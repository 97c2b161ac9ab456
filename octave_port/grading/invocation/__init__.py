"""Call a submission's functions in the sandbox."""
