"""The SQLite index. It is derived from the files, and may be deleted at any time."""
