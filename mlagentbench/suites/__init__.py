"""Opens suites by name. It needs both `tasks` and `grading`, so it is above them."""
