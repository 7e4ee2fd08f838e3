"""Where the host's package clients download from."""
