"""Loaded into the first process of a grading sandbox, and absent while the agent works."""
