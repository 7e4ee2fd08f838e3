"""ML-Agent: its four stages, and how each asks the model."""
