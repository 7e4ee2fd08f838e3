"""The probe: reports from inside each Python process that run.sh starts.

It runs on the task's own Python, 3.6 or later, before the program's folder is on the import path.
So it imports only what is built into the interpreter, which a repository's modules can't be
confused with, and its annotations are strings. It is never told the values that are expected.
"""
