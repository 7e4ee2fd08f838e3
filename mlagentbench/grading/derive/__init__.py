"""Derives checks for a task that has no `expect`, from its reference and its arguments."""
