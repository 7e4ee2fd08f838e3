"""The Gymnasium environment, its prompt and its observations."""
