"""Suites and the sources of their repositories."""
