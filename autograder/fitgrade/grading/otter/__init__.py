"""Grade with a zip that Otter made, to the same scores as `otter run`."""
