"""Find the clause of `--compare` under which a failed check passes."""
