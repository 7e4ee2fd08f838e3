"""The endpoint through which an agent's own client calls the run's model."""
