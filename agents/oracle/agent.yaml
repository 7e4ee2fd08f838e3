description: Runs the task's setup, and submits its reference. A task that it fails is broken.
entry: agent.py:run
needs_model: false
privileges: [reference]
