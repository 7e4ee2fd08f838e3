"""Back ends, images, the network, and the code that runs inside."""
