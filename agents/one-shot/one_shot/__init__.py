"""The one-shot agent: its contexts, the cut, and the call."""
