"""Turns results into statistics and tables."""
