"""Defines and builds the file systems that sandboxes start from."""
