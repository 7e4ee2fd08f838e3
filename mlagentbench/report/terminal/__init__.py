"""Tables and live progress, for a terminal or a notebook."""
