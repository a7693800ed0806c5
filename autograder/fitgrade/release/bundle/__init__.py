"""Assemble the files that students, instructors and Gradescope receive."""
