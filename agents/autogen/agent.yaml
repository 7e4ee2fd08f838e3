description: AutoGen, as an assistant that writes code and an agent that runs it, taking turns.
version: 0.7.5
needs_model: true
environment: {python: "3.12"}
