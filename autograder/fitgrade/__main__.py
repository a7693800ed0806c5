"""`python -m fitgrade`."""

from fitgrade.cli.main import main

main()
