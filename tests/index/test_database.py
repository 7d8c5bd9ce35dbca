import sqlite3
from contextlib import closing

import pytest
from helpers import texts

from memloop.index.database import FILE_NAME


def mark(project):
    """Something that only this copy of the index has."""
    with closing(sqlite3.connect(project.folder / ".local" / FILE_NAME)) as db, db:
        return db.execute("INSERT OR IGNORE INTO meta VALUES ('mark', '')").rowcount


def test_any_number_of_tags_is_a_filter_like_another(project, memory):
    memory.save("Gotchas", "tagged", tags=["t1", "t2"])
    mark(project)
    assert project.json("list", *(f"--tag=t{n}" for n in range(1100))) == []
    assert texts(memory.list(tags=["t1", "T2", "t2"])) == ["tagged"]
    assert mark(project) == 0


@pytest.mark.parametrize("table", ["meta", "files", "copies", "terms", "search_data"])
def test_an_index_that_lacks_a_table_is_rebuilt(project, memory, table):
    memory.save("Gotchas", "kept", tags=["t"])
    with closing(sqlite3.connect(project.folder / ".local" / FILE_NAME)) as db:
        db.execute(f"DROP TABLE {table}")
    assert texts(memory.recall("kept", tags=["t"])) == ["kept"]


def test_another_version_keeps_an_index_of_its_own(project, memory):
    memory.save("Gotchas", "kept")
    theirs = project.write(".local/index.sqlite", "as 0.1 left it")
    mark(project)
    entry = memory.save("Gotchas", "more")
    assert (theirs.read_text(), mark(project)) == ("as 0.1 left it", 0)
    memory.purge(entry.id)
    assert not theirs.exists()


def test_where_wal_cannot_work_the_index_is_still_kept(project, memory):
    project.write(f".local/{FILE_NAME}-shm/in the way", "")
    memory.save("Gotchas", "kept")
    mark(project)
    assert texts(memory.recall("kept")) == ["kept"]
    assert mark(project) == 0
