"""Turns results into statistics, tables and a page."""
