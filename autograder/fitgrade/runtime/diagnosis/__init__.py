"""Name the mistake behind a wrong answer."""
