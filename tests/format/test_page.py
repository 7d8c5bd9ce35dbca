import re

import pytest
from helpers import needs_git, texts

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


def test_a_memory_loop_store_opens_in_place(project, memory):
    project.write("MEMORY.md", MEMORY_LOOP)
    project.write(
        "archive.md",
        "## Archive batch — 2026-01-05\n### Decisions\n- chose A\n\n## Archived Completed\n"
        "- did B\n",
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


@needs_git
def test_a_magnum_store_opens_in_place(project, memory):
    project.write("CONTEXT.md", MAGNUM)
    project.put(".gitignore", ".claude/memory/\n")
    assert re.search(r"- Billing:\n  - \[\w+\] Fees are in cents\.", memory.brief())
    assert "one queue" not in memory.brief()
    assert texts(memory.list(section="Checkpoint Log")) == [
        "decision: one queue\n- Why: fewer parts."
    ]
    assert sorted(texts(memory.list(status="archived"))) == [
        "a loose bullet",
        "labels (distilled)\n- Code 128.",
    ]
    memory.archive(memory.save("Current State", "short-lived").id)
    assert len(memory.list(status="archived")) == 3
    assert f"<!-- Updated: {dates.today()}" in project.read("CONTEXT.md")
    assert "hidden from git by .gitignore:1" in memory.doctor()["problems"][0]


def test_a_file_with_no_schema_is_injected_searched_and_added_to(project, memory):
    project.write(
        "MEMORY.md",
        "Вступление\n\n# 构建\n- \n- 用 make\n\n| a | b |\n|---|---|\n## 🔧 Tools\n"
        "1. [links](db.md)\n",
    )
    topic = project.write("db.md", "# Database\nVacuum runs on Sundays.\n")
    assert all(
        text in memory.brief() for text in ["Вступление", "## 构建", "| a | b |", "[links](db.md)"]
    )
    memory.save("tools", "second")
    assert "\n2. second" in project.read("MEMORY.md")
    with pytest.raises(MemloopError, match="never rewrites"):
        memory.archive(memory.recall("vacuum")[0].id)
    assert topic.read_text() == "# Database\nVacuum runs on Sundays.\n"
