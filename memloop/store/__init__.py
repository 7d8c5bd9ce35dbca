"""The store joins the files and the index, and is the only writer of memory files."""
