"""The store joins the files and the index. Its write path is the only writer of memory files."""

from memloop.store.store import Store
