"""The code that serves actions inside a sandbox, on a Python of its own."""
