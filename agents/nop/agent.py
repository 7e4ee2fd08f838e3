from mlagentbench import Episode


def run(episode: Episode) -> None:
    """Returning is exit."""
