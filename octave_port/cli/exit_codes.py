"""The exit codes of every command."""

EXIT_SUCCESS = 0
EXIT_DIFFERS = 1
EXIT_INCOMPLETE = 2  # the command or its check could not be completed
EXIT_INTERRUPTED = 130  # 128 + SIGINT, as shells report it
