"""Run a notebook in a worker, observe its answers, and supervise that worker."""
