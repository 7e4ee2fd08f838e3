# The study in the README's picture. It needs no model.
tasks: starter
network: registries
out: ../runs/baselines
agents:
  - oracle
  - readme
  - {agent: "echo_done.py:run", name: echo done}
  - nop
