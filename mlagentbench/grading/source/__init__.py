"""The repository's Python, read on the host without running it."""
