"""The SQLite index, and all the SQL. It is derived from the files, and may be deleted."""

from memloop.index.database import Term
from memloop.index.index import CURRENT_NOTES, EVERYTHING, Filter, Index
