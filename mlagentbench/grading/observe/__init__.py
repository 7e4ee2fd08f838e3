"""Records what happens while run.sh runs. Nothing here knows what is expected."""
