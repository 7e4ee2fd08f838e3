"""Checks suites, generates them from templates, and exports them as training data."""
