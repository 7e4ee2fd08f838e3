description: Does nothing. A task that it solves is broken.
entry: agent.py:run
needs_model: false
