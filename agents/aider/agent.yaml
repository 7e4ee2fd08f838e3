description: Aider, prompted again with its commands' output until it has written run.sh.
version: 0.86.2
needs_model: true
environment: {python: "3.12"}
options:
  # One of Aider's, such as diff or whole. Empty means its own choice, with diff for whole.
  edit_format: ""
