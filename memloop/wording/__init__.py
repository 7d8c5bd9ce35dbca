"""Entries and results as text, for a model and for people."""
