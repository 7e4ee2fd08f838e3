"""The ways to start a sandbox."""
