"""Model calls, prices and the meter."""
