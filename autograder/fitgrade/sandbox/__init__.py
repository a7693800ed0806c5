"""Confined workers, forked from a warm parent that holds no secrets."""
