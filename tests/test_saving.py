import re

import pytest
from helpers import ids, texts

from memloop import MemloopError
from memloop.text import dates

MEMORY_LOOP = """# Project Memory
<!-- managed by memory-loop plugin -->

## Project Context
_Not yet set._

## Active Goals
- Repaint the shed | started: 2020-05-01

## Gotchas
_None yet._
"""
MAGNUM = """# Project Context Memory
<!-- Updated: 2026-01-01T00:00:00Z -->

## Current State
```
## on the box
```
### Billing
- Fees are in cents.

## Checkpoint Log

### 2026-01-02T10:05Z — decision: one queue
- Why: fewer parts.

### 2026-01-02T12:00:00Z — compaction (auto)

## Archive
- a loose bullet

### 2025-12-01T09:00:00Z — labels (distilled)
- Code 128.
"""


def test_a_save_gets_an_id_a_date_and_the_git_author(project):
    entry = project.json("save", "decisions", "- chose A over B | reason: C")
    assert entry["text"] == f"{dates.today()} | chose A over B | reason: C"
    assert (entry["author"], entry["section"], entry["file"]) == ("Test Author", "Decisions", "MEMORY.md")
    assert project.json("show", entry["id"][:5])["id"] == entry["id"]


def test_a_batch_is_all_or_none(project, memory):
    old = memory.save("Current State", "old state")
    batch = f"## Gotchas\n- one <!-- tag:a -->\n## Current State\n- new state <!-- supersedes:{old.id} -->\n"
    assert "did you mean 'Decisions'" in project.refused("save", "-", stdin=batch + "## Decisons\n- two\n")
    assert "from 0 to 1" in project.refused("save", "-", stdin=batch + "- two <!-- confidence:7 -->\n")
    assert texts(memory.list()) == ["old state"]
    saved = project.json("save", "-", stdin=batch + "## Checkpoint Log\n### title\n- a\n- b\n")
    assert [(e["text"], e["tags"]) for e in saved] == [("one", ["a"]), ("new state", []), ("title\n- a\n- b", [])]
    assert memory.show(old.id).status == "superseded"


def test_a_new_project_context_supersedes_the_old(memory):
    old, new = memory.save("Project Context", "A shop."), memory.save("Project Context", "A library.")
    assert (memory.show(old.id).status, new.supersedes) == ("superseded", [old.id])


def test_an_exact_repeat_is_reported_and_not_stored(project, memory):
    entry = memory.save("Decisions", "2020-01-01 | chose X")
    assert f"Already have {entry.id}" in project.cli("save", "Decisions", "chose  X")
    assert len(memory.list(status="all")) == 1


def test_each_wording_of_one_rule_shows_the_others(memory):
    first = memory.save("Gotchas", "Run the database migrations before deploying")
    memory.save("Gotchas", "The kiosk printer jams on thick paper")
    for text in ["Always migrate the database before a deploy", "Deploying needs migrations to run first"]:
        similar = memory.save("Gotchas", text).similar
        assert first.id in ids(similar)
        assert not any("kiosk" in other.text for other in similar)


def test_a_save_past_max_items_succeeds_and_says_so(memory):
    notes = [memory.save("Active Goals", f"goal {name}").notes for name in "abcdef"]
    assert notes[4] == []
    assert "over its max_items of 5" in notes[5][0]


def test_done_turns_a_goal_into_a_completed_entry(memory):
    goal = memory.save("Active Goals", "ship fees")
    entry = memory.done(goal.id, "behind a flag")
    assert (entry.section, entry.text) == ("Completed", f"{dates.today()} | ship fees | behind a flag")
    assert ids(memory.list()) == [entry.id]
    with pytest.raises(MemloopError, match="not an open goal"):
        memory.done(goal.id)


def test_compress_keeps_the_newest_and_undo_restores_the_bytes(project, memory):
    sections = ["Decisions", "Completed", "Gotchas", "Active Goals"]
    saved = memory.save_batch("".join(f"## {s}\n" + "".join(f"- entry {n}\n" for n in range(25)) for s in sections))
    before = project.snapshot()
    assert len(memory.compress(dry_run=True)) == 42
    assert project.snapshot() == before
    assert {entry.status for entry in memory.compress()} == {"archived"}
    assert ids(memory.list(section="Decisions")) == ids(saved[20:25])[::-1]
    assert {*ids(memory.list(status="all"))} == {*ids(saved)}
    assert memory.compress() == []
    memory.undo()
    assert project.snapshot() == before


def test_old_checkpoints_move_whole_to_the_personal_archive(project, memory):
    memory.save_batch("## Checkpoint Log\n" + "".join(f"### note {n}\nbody {n}\n" for n in range(43)))
    assert texts(memory.compress()) == [f"note {n}\nbody {n}" for n in range(3)]
    assert "body 0" in project.read("CONTEXT.md").partition("## Archive")[2]
    assert "body" not in project.read("archive.md")
    memory.checkpoint("long", "line\n" * 395)
    memory.compress()
    assert len(memory.list(section="Checkpoint Log")) == 2


def test_a_section_added_to_the_schema_works_at_once(project, memory):
    memory.init()
    added = "  sections:\n    - {name: Risks, max_items: 2, format: '- YYYY-MM-DD | risk'}\n"
    project.write("schema.yaml", project.read("schema.yaml").replace("  sections:\n", added))
    saved = [memory.save("risks", name) for name in ("flood", "fire", "theft")]
    assert ids(memory.compress()) == [saved[0].id]
    assert f"## Risks\n- [{saved[2].id}] {dates.today()} | theft" in memory.brief()


@pytest.mark.parametrize("schema", ["software", "research", "writing", "operations"])
def test_each_schema_gives_its_sections(project, memory, schema):
    project.hook("session_start")
    memory.init(schema=schema)
    assert [f"## {name}" for name in memory.status()["sections"]] == re.findall("## .*", project.read("MEMORY.md"))
    assert project.git("status", "--porcelain") == ""


@pytest.mark.parametrize(
    ("schema", "problem"),
    [
        ("hot_layer:\n  sections:\n\t- name: A\n", "schema.yaml:3"),
        ("compression:\n  trigger_chars: lots\n", "schema.yaml:2: trigger_chars must be a number"),
        ("hot_layer:\n  sections:\n    - name: A\n    - name: a\n", "schema.yaml:4: the section name"),
        ("memloop:\n  format: 2\n", "needs a newer memloop"),
        ("[" * 5000, "schema.yaml"),
    ],
    ids=["tab", "value", "twice", "newer", "deep"],
)
def test_a_broken_schema_names_its_line_and_the_memory_still_arrives(project, memory, schema, problem):
    memory.save("Gotchas", "still here")
    project.write("schema.yaml", schema)
    assert problem in project.refused("save", "Gotchas", "x")
    reply = project.hook("session_start")
    assert "still here" in reply.context
    assert problem in reply.message


@pytest.mark.parametrize(
    "schema",
    [
        "# mine\r\ncompression:\r\n    trigger_chars: 8000  # why\r\n",
        "compression: {keep_recent_decisions: 2}  # mine",
        "# mine\n",
    ],
)
def test_config_changes_one_line_of_the_schema(project, schema):
    project.write("schema.yaml", schema)
    assert project.json("config", "trigger_chars", "9,500") == {"trigger_chars": 9500}
    after = project.read("schema.yaml")
    assert after == schema.replace("8000", "9500") if "8000" in schema else "# mine" in after


def test_a_memory_loop_store_opens_in_place(project, memory):
    project.write("MEMORY.md", MEMORY_LOOP)
    project.write(
        "archive.md", "## Archive batch — 2026-01-05\n### Decisions\n- chose A\n\n## Archived Completed\n- did B\n"
    )
    found = {(e.section, e.text, e.status, e.date) for e in memory.list(status="all")}
    assert found == {
        ("Active Goals", "Repaint the shed | started: 2020-05-01", "live", "2020-05-01"),
        ("Decisions", "chose A", "archived", "2026-01-05"),
        ("Completed", "did B", "archived", ""),
    }
    memory.save("Gotchas", "a real one")
    assert "_None yet" not in project.read("MEMORY.md")
    assert "over 30 days old: Repaint" in memory.compress().notes[0]


def test_a_magnum_store_opens_in_place(project, memory):
    project.write("CONTEXT.md", MAGNUM)
    project.put(".gitignore", ".claude/memory/\n")
    assert "Billing: Fees are in cents." in memory.brief()
    assert "one queue" not in memory.brief()
    assert texts(memory.list(section="Checkpoint Log")) == ["decision: one queue\n- Why: fewer parts."]
    assert sorted(texts(memory.list(status="archived"))) == ["a loose bullet", "labels (distilled)\n- Code 128."]
    memory.archive(memory.save("Current State", "short-lived").id)
    assert len(memory.list(status="archived")) == 3
    assert f"<!-- Updated: {dates.today()}" in project.read("CONTEXT.md")
    assert "hidden from git by .gitignore:1" in memory.doctor()["problems"][0]


def test_a_file_with_no_schema_is_injected_searched_and_added_to(project, memory):
    project.write(
        "MEMORY.md", "Вступление\n\n# 构建\n- \n- 用 make\n\n| a | b |\n|---|---|\n## 🔧 Tools\n1. [links](db.md)\n"
    )
    topic = project.write("db.md", "# Database\nVacuum runs on Sundays.\n")
    assert all(text in memory.brief() for text in ["Вступление", "## 构建", "| a | b |", "[links](db.md)"])
    memory.save("tools", "second")
    assert "\n2. second" in project.read("MEMORY.md")
    with pytest.raises(MemloopError, match="never rewrites"):
        memory.archive(memory.recall("vacuum")[0].id)
    assert topic.read_text() == "# Database\nVacuum runs on Sundays.\n"


def test_text_that_only_looks_like_a_repeat_or_a_bullet_is_kept(memory):
    wanted = ["2026-01-05 | rotate certs", "2026-06-05 | rotate certs", "2026-07-05 | * matches everything"]
    assert [memory.save("Completed", text).text for text in wanted] == wanted
    assert memory.save("Gotchas", "* matches everything").text == "* matches everything"


def test_a_batch_takes_the_values_that_flags_do_and_names_a_mistyped_option(project, memory):
    (entry,) = memory.save_batch("## Gotchas\n- a <!-- expires:30d confidence:low -->\n")
    assert (entry.expires, entry.confidence) == (dates.days_from_now(30), 0.3)
    assert "did you mean 'tag'" in project.refused("save", "-", stdin="## Gotchas\n- b <!-- tags:x -->\n")


def test_a_save_points_out_the_archived_decision_that_it_reverses(project, memory):
    (old,) = memory.archive(memory.save("Decisions", "chose Redis over Memcached | reason: a").id)
    assert f"similar, archived: {old.id}" in project.cli("save", "Decisions", "chose Memcached over Redis | reason: b")
