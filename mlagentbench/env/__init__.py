"""An episode's state, prompt, observations and trajectory, and the Gymnasium environment on them."""
