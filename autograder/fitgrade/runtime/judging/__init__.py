"""Decide whether observed answers are right, and score them with Otter's tests."""
