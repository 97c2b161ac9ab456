"""The command line: it parses options, calls the layers below, and returns an exit code."""
