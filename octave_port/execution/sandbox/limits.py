"""Resource limits of a sandboxed worker."""

MB = 2**20

# Address space, most of which Octave and NumPy reserve without using it.
MAX_MEMORY_BYTES = 2048 * MB
# Processes and threads: enough for a library's helpers, and it stops a fork loop.
MAX_PROCESSES = 16
# The scratch directory is in memory, so its size and each file in it are bounded.
MAX_SCRATCH_BYTES = 64 * MB
# The parent process reads a reply into its own memory.
MAX_SANDBOX_REPLY_BYTES = 32 * MB

# Gradescope's default for one run of an autograder, from its troubleshooting guide.
GRADESCOPE_MEMORY_MB = 768
# The part of the container's memory that is reserved for the grader and the references' Octave.
GRADER_RESERVED_BYTES = 256 * MB
# OpenBLAS reserves buffers that it barely uses, and hangs if the allocation fails.
MIN_HEAP_BYTES = 512 * MB
