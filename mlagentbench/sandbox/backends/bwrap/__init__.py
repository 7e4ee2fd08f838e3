"""The bubblewrap back end, which needs no daemon and no root."""
