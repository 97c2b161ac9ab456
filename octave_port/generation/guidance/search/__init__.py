"""Search for the samples that reach a branch, or make the operands of a comparison equal."""
