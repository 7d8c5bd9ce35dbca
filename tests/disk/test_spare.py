import os
from pathlib import Path

import pytest
from helpers import posix_only, texts


def in_home(text):
    paths = Path(os.environ["MEMLOOP_HOME"]).rglob("*")
    return [path.name for path in paths if path.is_file() and text in path.read_text("utf-8")]


@pytest.mark.parametrize("state", ["unused", "committed", "private"])
def test_what_git_clean_deletes_comes_back_byte_for_byte(project, memory, state):
    memory.init(private=state == "private")
    memory.save("Current State", "saved")
    if state != "unused":
        memory.save("Gotchas", "a trap")
    project.write("CONTEXT.md", project.read("CONTEXT.md") + "\n- typed  \n")
    project.hook("stop")
    project.commit()
    before = project.read("CONTEXT.md"), sorted(texts(memory.list(status="all")))
    project.git("clean", "-xdf")
    assert "`memloop doctor --fix` restores it" in project.hook("session_start").message
    assert memory.doctor(fix=True)["ok"]
    assert (project.read("CONTEXT.md"), sorted(texts(memory.list(status="all")))) == before
    assert "restores" not in project.hook("session_start").message
    assert (memory.status()["sharing"] == "private") == (state == "private")


def test_a_save_before_the_recovery_loses_neither_and_purge_reaches_both(project, memory):
    memory.save_batch("## Current State\n- before\n## Checkpoint Log\n### old note\n")
    project.git("clean", "-xdf")
    memory.save("Current State", "after")
    memory.doctor(fix=True)
    assert sorted(texts(memory.list())) == ["after", "before", "old note"]
    entry = memory.save("Current State", "zanzibar")
    kept = project.read("CONTEXT.md")
    project.git("clean", "-xdf")
    project.hook("session_start")
    project.write("CONTEXT.md", kept)
    memory.list()
    assert len(in_home("zanzibar")) == 2
    memory.purge(entry.id)
    assert in_home("zanzibar") == []


def test_a_teammates_tracked_file_is_named_and_ours_is_not_lost(project, memory):
    project.commit()
    mine = project.clone("mine")
    mine.memory.save("Current State", "mine")
    memory.save("Current State", "theirs")
    project.git("add", "--force", ".claude/memory/CONTEXT.md")
    project.commit()
    mine.git("pull")
    assert "git tracks CONTEXT.md" in mine.hook("session_start").message
    assert "git tracks CONTEXT.md" in mine.cli("checkpoint", "later")
    mine.git("rm", "--cached", "--force", ".claude/memory/CONTEXT.md")
    assert mine.memory.doctor(fix=True)["ok"]
    assert "mine" in texts(mine.memory.list())


@posix_only
def test_only_its_owner_can_read_the_home(memory):
    memory.checkpoint("note")
    assert os.stat(os.environ["MEMLOOP_HOME"]).st_mode & 0o077 == 0
