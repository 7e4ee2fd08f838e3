description: mini-swe-agent, with its default agent and its stock prompt.
version: 2.4.6
entry: mini.py:run
needs_model: true
environment: {python: "3.12"}
