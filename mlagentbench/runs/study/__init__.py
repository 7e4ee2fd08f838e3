"""A study: a grid of runs with one budget."""
