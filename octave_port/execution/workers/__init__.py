"""The child processes that run jobs, and their time and memory limits."""
