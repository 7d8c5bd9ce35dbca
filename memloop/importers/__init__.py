"""Readers for backups and for other tools' stores. Each returns a `Haul`, and none changes its source."""
