"""Notebooks for a class."""

import pytest


@pytest.fixture(scope="module")
def right(ridge):
    return ridge.solution()


@pytest.fixture(scope="module")
def wrong(ridge):
    """Loses one point."""
    return ridge.solution(concept_radius="concept_radius = 'b'")
