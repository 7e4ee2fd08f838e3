entry: agent.py:run
options: {rate: 0.5}
