"""Read a directory or a platform's download as one submission per student."""
