import random
import sqlite3
from contextlib import closing

import pytest
from helpers import ids

from memloop.text import contradiction


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Use Redis for sessions", "Do not use Redis for sessions"),
        ("API port is 8080", "API port is 9090"),
        ("Caching is enabled in staging", "Caching is disabled in staging"),
        ("chose tabs over spaces | reason: a", "chose spaces over tabs | reason: b"),
        ("Use Redis for sessions", "Use Memcached for sessions"),
        ("Drop logs after 7 days", "Drop logs after 30 days"),
        ("always use pnpm", "use npm"),
        ("会话使用 Redis 存储", "会话不使用 Redis 存储"),
        ("Используем Redis для сессий", "Не используем Redis для сессий"),
        ("Der Port ist 8080", "Der Port ist 9090"),
    ],
)
def test_a_contradiction_marks_both_sides(memory, first, second):
    one, other = memory.save("Decisions", first), memory.save("Decisions", second)
    assert (memory.show(one.id).status, other.status) == ("contested", "contested")
    assert "contested" in other.notes[0]
    assert f"(contested by {one.id})" in memory.brief()
    assert f"(contested by {other.id})" in memory.brief()


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("We decided to use PostgreSQL for storage", "We decided to use Tailwind for styling"),
        ("API port is 8080", "Metrics port is 9090"),
        ("Use Redis for sessions", "Do not use Redis for queues"),
        ("The timeout is 60 seconds", "The timeout is 1 minute"),
        ("Worker 1 handles mail", "Worker 2 handles mail"),
        ("Scanner done. Next: Try the cordless one", "Loans done. Next: Write the migration"),
        ("Lint runs before tests", "Tests run after lint"),
        ("Support Linux and macOS", "Support macOS and Linux"),
    ],
)
def test_a_look_alike_is_no_conflict(memory, first, second):
    memory.save_batch(f"## Gotchas\n- {first}\n- {second}\n")
    assert memory.conflicts() == []


def test_many_alike_sentences_are_not_all_compared(memory, monkeypatch):
    judge, calls = contradiction.judge, []
    monkeypatch.setattr(contradiction, "judge", lambda *pair: calls.append(pair) or judge(*pair))
    memory.save_batch("## Gotchas\n" + "".join(f"- We decided to use Tool{n} for purpose{n}\n" for n in range(500)))
    assert memory.conflicts() == []
    assert len(calls) < 500


@pytest.mark.parametrize("way", ["retract", "supersede", "confirm"])
def test_settling_a_conflict(memory, way):
    one, other = (memory.save("Gotchas", f"API port is {port}") for port in (8080, 9090))
    {
        "retract": lambda: memory.retract(one.id, "wrong"),
        "supersede": lambda: memory.save("Gotchas", other.text, supersedes=one.id),
        "confirm": lambda: memory.confirm([one.id, other.id]),
    }[way]()
    assert {entry.status for entry in memory.list()} == {"live"}
    assert len(memory.list()) == 1 + (way == "confirm")


def test_contested_entries_outlast_a_full_brief_and_compress(memory):
    pair = [memory.save("Decisions", f"API port is {port}") for port in (8080, 9090)]
    memory.save_batch("## Decisions\n" + "".join(f"- entry {n} {'x' * 99}\n" for n in range(200)))
    assert all(id in memory.brief() for id in ids(pair))
    memory.compress()
    assert {*ids(memory.conflicts())} == {*ids(pair)}


def dump(project):
    queries = [
        "SELECT file, id, shown, state, section, rank, text FROM copies",
        "SELECT id, terms.kind, term FROM terms JOIN copies USING (n)",
        "SELECT x.id, y.id, key, why FROM pairs JOIN copies x ON x.n = a JOIN copies y ON y.n = b",
    ]
    found = [(entry.id, entry.status) for entry in project.memory.recall("port redis typed", limit=99)]
    with closing(sqlite3.connect(project.folder / ".local" / "index.sqlite")) as db:
        return found, [sorted(db.execute(query)) for query in queries]


@pytest.mark.parametrize("seed", range(6))
def test_a_rebuilt_index_equals_one_kept_up_step_by_step(project, memory, seed):
    chance = random.Random(seed)
    pool = [*(f"API port is {n}" for n in range(80, 86)), "Use Redis for jobs", "Never use Redis for jobs"]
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
    (project.folder / ".local" / "index.sqlite").unlink()
    assert dump(project) == stepwise
