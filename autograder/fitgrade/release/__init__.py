"""Release time: freeze the reference's outputs, test the tests, and write the files."""
