# The study that docs/studies.md walks through. docs/models.md has the steps that serve its model.
tasks: starter
network: registries
out: ../runs/study
budget: 0.05
workers: 1
seed: 1

models:
  - model: smol
    base_url: http://127.0.0.1:11434/v1
    # A local model is free. This made-up price, in dollars a million tokens, stands for its compute.
    price: [0.10, 0.40]
    model_args: {temperature: 0.3, max_tokens: 150}

agents:
  - oracle
  - readme
  - agent: one-shot
    agent_options: {context_window: 1500, tokenizer: HuggingFaceTB/SmolLM2-1.7B-Instruct}
    grid:
      agent_options.context: [oracle, retrieval]
  - agent: react
    max_steps: 3
    agent_options: {context_window: 1500}
