"""The inputs line, and its dialect in `@rt.inputs`: their model, parser and printer."""
