import random
import sqlite3
from contextlib import closing

import pytest
from helpers import Project

from memloop import MemloopError
from memloop.format import abridging
from memloop.index.database import FILE_NAME

TYPED = [
    "- typed\n",
    "  indented\n",
    "```\n",
    "### Sub\n",
    "\nNever:\n",
    "## Gotchas\n",
    "<!-- x\n",
]


def stamped(prefix, count):
    time = "at:2026-01-01T09:00:00Z"
    return "".join(f"- {prefix} {n}\n  more <!-- id:{prefix}{n} {time} -->\n" for n in range(count))


def fill(project, count, newline="\n"):
    log = "".join(f"\n### 2026-01-01T09:00:00Z — log {n}\nbody\n" for n in range(count))
    typed = "".join(f"- 2025-01-{n % 28 + 1:02} | old {n}\n" for n in range(count))
    pages = {
        "MEMORY.md": f"## Gotchas\n{stamped('g', count)}\n## Decisions\n- typed\n",
        "archive.md": f"## Archived Gotchas\n{stamped('a', count)}\n## Archived Decisions\n{typed}",
        "CONTEXT.md": f"## Current State\n\n## Checkpoint Log\n{log}\n## Archive\n",
    }
    for name, text in pages.items():
        project.write(name, text.replace("\n", newline))


def everything(project):
    memory = project.memory
    entries = [entry.to_dict() for entry in memory.list(status="all")]
    entries.sort(key=lambda entry: (entry["file"], entry["section"]))  # others tie in any order
    return entries, memory.status()["memory_chars"], memory.status()["warnings"]


def chunked(project):
    with closing(sqlite3.connect(project.folder / ".local" / FILE_NAME)) as db:
        return db.execute("SELECT count(*) FROM copies WHERE chunk <> ''").fetchone()[0]


@pytest.mark.parametrize("seed", range(8))
def test_passing_over_chunks_gives_the_same_files_and_entries(project, monkeypatch, seed):
    """One copy is worked on with very small chunks, and the other with none."""
    monkeypatch.setattr(abridging, "_CHUNK_SLOTS", 6)
    monkeypatch.setattr(abridging, "_FEWEST_SLOTS", 3)
    monkeypatch.setattr("memloop.text.dates.now", lambda: "2026-06-01T00:00:00Z")
    plain = Project.create(project.path.parent / "plain")

    def step(where, chance):
        memory = where.memory
        monkeypatch.setattr("memloop.saving.drafts.random_id", lambda: f"n{chance.getrandbits(30)}")
        entry = chance.choice(sorted(memory.list(status="all"), key=lambda entry: entry.id))
        name = chance.choice(["MEMORY.md", "archive.md", "CONTEXT.md"])
        lines = where.read(name).splitlines(keepends=True)
        lines.insert(chance.randrange(len(lines)), chance.choice(TYPED))
        try:
            chance.choice(
                [
                    lambda: memory.retract(entry.id, "no"),
                    lambda: memory.save("Gotchas", f"new {chance.random()}", supersedes="g1"),
                    lambda: memory.move(entry.id),
                    lambda: memory.checkpoint(f"title {chance.random()}"),
                    lambda: memory.undo(),
                    lambda: where.write(name, "".join(lines)),
                ]
            )()
        except MemloopError as error:
            return str(error)
        return [where.read(name) for name in ("MEMORY.md", "archive.md", "CONTEXT.md")]

    for where in (project, plain):
        fill(where, 40, "\r\n" if seed % 2 else "\n")
    for turn in range(14):
        outcomes = []
        for where, smallest in [(project, 10), (plain, 10**6)]:
            monkeypatch.setattr(abridging, "_SMALLEST_PAGE", smallest)
            outcomes.append((step(where, random.Random(f"{seed} {turn}")), everything(where)))
        assert outcomes[0] == outcomes[1]
    assert (chunked(project) > 20, chunked(plain)) == (True, 0)


def test_a_correction_parses_no_more_of_a_large_file_than_of_a_small_one(project, monkeypatch):
    fill(project, 3000)
    project.memory.list(limit=1)
    sizes = []
    parse = abridging.read_page
    monkeypatch.setattr(abridging, "read_page", lambda f, s: sizes.append(len(s)) or parse(f, s))
    project.memory.save("Gotchas", "corrected", supersedes="g1500")
    project.memory.checkpoint("noted")
    assert 0 < max(sizes) < 20_000
    assert project.memory.show("g1500").status == "superseded"
