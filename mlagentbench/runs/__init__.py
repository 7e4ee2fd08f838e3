"""Runs episodes in parallel, stores them and resumes them."""
