"""The engine: compare a candidate's outcomes with the reference's, and reach a verdict."""
