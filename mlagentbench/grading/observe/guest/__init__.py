"""Loaded into the first process of a grading sandbox, and absent while the agent works.

Every grading imports it, so it keeps to modules that load quickly.
"""
