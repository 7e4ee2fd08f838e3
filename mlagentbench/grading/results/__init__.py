"""Compares what a run was given and what it made with the same from the reference's runs."""
