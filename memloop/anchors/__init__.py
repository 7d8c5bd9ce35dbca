"""Tie entries to the code that they name, and tell when that code has changed."""
