"""What an agent is given, and how agents are loaded."""
