"""Readers for backups and other tools' stores. Each returns an `ImportResult`, and only reads."""
