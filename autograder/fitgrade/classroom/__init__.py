"""Grade a class: who handed in what, the run itself, and the gradebook and pages."""
