"""Loads agents, decides what they are told, and runs them."""
