"""Test an assignment's tests before it is released."""
