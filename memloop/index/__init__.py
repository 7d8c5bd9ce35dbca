"""The SQLite index, and all the SQL. It is derived from the files, and may be deleted."""
