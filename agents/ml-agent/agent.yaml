description: The paper's ML-Agent. From the request alone, it finds a repository, reads it and answers.
entry: ml_agent/agent.py:run
needs_model: true
needs_tools: true
one_shot: true
privileges: [candidates]
options:
  # Repositories to retrieve, READMEs to try in each, and files to open for each README.
  repositories: 5
  readmes: 3
  files: 3
  # Input tokens. 0 means the model's own, or 8,192 where litellm doesn't know that.
  context_window: 0
