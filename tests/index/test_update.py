import random
import sqlite3
from contextlib import closing

import pytest
from helpers import eventually, ids

from memloop.index.database import FILE_NAME


def dump(project):
    queries = [
        "SELECT file, id, shown, status, section, rank, text FROM copies",
        "SELECT id, type, term FROM terms JOIN copies USING (row)",
        """SELECT x.id, y.id, key, why FROM disputes
            JOIN copies x ON x.row = one JOIN copies y ON y.row = other""",
    ]
    found = [
        (entry.id, entry.status) for entry in project.memory.recall("port redis typed", limit=99)
    ]
    with closing(sqlite3.connect(project.folder / ".local" / FILE_NAME)) as db:
        return found, [sorted(db.execute(query)) for query in queries]


@pytest.mark.parametrize("seed", range(6))
def test_a_rebuilt_index_equals_one_kept_up_step_by_step(project, memory, seed):
    chance = random.Random(seed)
    pool = [
        *(f"API port is {n}" for n in range(80, 86)),
        "Use Redis for jobs",
        "Never use Redis for jobs",
    ]
    for step in range(25):
        memory.save(chance.choice(["Gotchas", "Decisions", "Current State"]), chance.choice(pool))
        lines = project.read("MEMORY.md").splitlines(keepends=True)
        action, id = chance.randrange(6), chance.choice(ids(memory.list(status="all")))
        if action == 0:
            memory.retract(id, "why")
        elif action == 1:
            memory.confirm(id)
        elif action == 2:
            lines.insert(chance.randrange(len(lines)), chance.choice([*lines, f"- typed {step}\n"]))
            project.write("MEMORY.md", "".join(lines))
        elif action == 3:
            project.write("MEMORY.md", "".join(lines).replace("port is 8", "port is 9", 1))
    stepwise = dump(project)
    (project.folder / ".local" / FILE_NAME).unlink()
    assert dump(project) == stepwise


def test_a_fence_that_was_typed_and_removed_leaves_no_trace(project, memory):
    lines = "".join(f"- note {n} <!-- id:e{n} at:2026-01-01T00:00:00Z -->\n" for n in range(4))
    for fence in ("```\n", ""):
        project.write("MEMORY.md", f"## Gotchas\n{fence}{lines}")
        found = memory.list()
    assert sorted(entry.text for entry in found) == [f"note {n}" for n in range(4)]


def test_a_large_rebuild_serves_the_hot_layer_and_follows_later(project):
    retired = "- revived by a merge <!-- id:r1 -->\n"
    project.write("MEMORY.md", f"## Gotchas\n- hot\n{retired}")
    project.write(
        "archive.md", retired + "".join(f"- old {n} about src/f{n}.py\n" for n in range(2000))
    )
    context = project.hook("session_start").context
    assert "hot" in context
    assert "revived" not in context
    assert "old 7 " in eventually(lambda: project.touch("src/f7.py").context)
