description: Thinks, acts and reads the result, in a loop, with any model that litellm can call.
entry: agent.py:run
needs_model: true
options:
  # Offer native tool calls. Tags in a reply's text are accepted either way.
  tools: true
  # Input tokens, for a model whose window litellm doesn't know, or to use less of it.
  # 0 means the model's own.
  context_window: 0
