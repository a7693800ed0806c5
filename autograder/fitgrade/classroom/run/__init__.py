"""Grade a class's uploads, on this machine or on a cluster."""
