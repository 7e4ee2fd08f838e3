description: >
  Uses no model. Installs what the repository declares, and submits the README's closest example
  unchanged. It shows how far guessing gets.
entry: agent.py:run
needs_model: false
