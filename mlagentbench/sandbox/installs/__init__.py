"""Fast installs: the real pip resolves, and takes each wheel already unpacked and compiled."""
