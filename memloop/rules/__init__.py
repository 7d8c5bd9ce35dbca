"""Triggers: how they are written, which are in force, and whether a session follows them."""
