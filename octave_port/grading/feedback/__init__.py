"""Turn the outcomes of a graded function into its status, cause and example."""
