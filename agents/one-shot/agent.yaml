description: ML-LLM-Bench. One model call, with no feedback, whose answer runs after the task's set-up.
entry: one_shot/agent.py:run
needs_model: true
one_shot: true
privileges: [passage]
privileged_when: {context: oracle}
options:
  context: readme
  # Input tokens. 0 means the model's own, or 8,192 where litellm doesn't know that.
  context_window: 0
  # How many of those to leave for the answer, up to a quarter.
  answer_tokens: 1024
  # A tokenizer.json, or a Hugging Face model that has one. Empty means litellm's for the model.
  tokenizer: ""
choices:
  context: [oracle, readme, retrieval, code]
