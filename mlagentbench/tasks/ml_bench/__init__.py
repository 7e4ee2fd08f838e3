"""The published ML-Bench data set: downloading it, and making tasks of its rows."""
