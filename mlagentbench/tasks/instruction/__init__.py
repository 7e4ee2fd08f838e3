"""Reads which values a request states."""
