"""Grade one upload inside Gradescope's container."""
