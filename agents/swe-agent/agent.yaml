description: SWE-agent, with its default tools and a prompt for this task in place of a pull request's.
version: 1.1.0
entry: swe.py:run
needs_model: true
environment:
  python: "3.12"
  # The package called sweagent on the index is not this program.
  source:
    name: SWE-agent
    git: https://github.com/SWE-agent/SWE-agent
    commit: 3ea751c087f32b16e039a2233dd6eefecef325d5
options:
  # A folder with SWE-agent in it, to use in place of that commit.
  checkout: ""
