"""Runs run.sh, gathers evidence, and gives a verdict and a label. Start at grader.py."""
