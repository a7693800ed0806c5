"""The command line. `main.py` declares the commands, and imports each only when it is run."""
