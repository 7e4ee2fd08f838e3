"""What the host provides: the cache folder, its package clients' settings, and downloads."""
