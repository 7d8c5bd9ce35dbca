"""Print this Python's path if memloop can run on it. The launchers try each one with this.

The argument is the lowest minor version that will do.
"""

import os
import sqlite3
import sys

if sys.version_info < (3, int(sys.argv[1])):
    sys.exit(1)
# `categories` came in SQLite 3.25, long after FTS5.
sqlite3.connect(":memory:").execute(
    """CREATE VIRTUAL TABLE t USING fts5(a, tokenize = "unicode61 categories 'L*'")"""
)
sqlite3.connect(":memory:").execute("SELECT * FROM json_each('[]')")
path = os.path.realpath(getattr(sys, "_base_executable", sys.executable))
# cmd reads a file in the console's code page.
sys.stdout.buffer.write(path.encode("oem", "replace") if os.name == "nt" else os.fsencode(path))
