"""Lets trainers use the environment, on this machine or through a server."""
