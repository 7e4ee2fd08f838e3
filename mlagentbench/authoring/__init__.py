"""Checks that a suite's tasks tell right answers from wrong ones."""
