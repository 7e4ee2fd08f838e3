description: OpenHands (formerly OpenDevin), with its default agent, terminal and file editor.
version: 1.58.2
needs_model: true
environment: {python: "3.12"}
