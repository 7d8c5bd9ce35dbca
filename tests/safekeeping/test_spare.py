import os
from pathlib import Path
from zlib import crc32

import pytest
from helpers import Project, posix_only, texts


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


def after_git_clean(project):
    project.git("clean", "-xdf")
    assert "`memloop doctor --fix` restores it" in project.hook("session_start").message
    assert project.memory.doctor(fix=True)["ok"]


@pytest.fixture
def committed(project, memory):
    entry = memory.save("Gotchas", "the team's")
    project.commit()
    return entry


def test_a_save_that_could_not_reach_the_home_is_copied_by_the_next_hook(project, committed):
    blocked = project.put("../blocked", "")
    project.cli("checkpoint", "from a sandbox", MEMLOOP_HOME=str(blocked / "home"))
    project.prompt()
    after_git_clean(project)
    assert "from a sandbox" in texts(project.memory.list())


def test_a_save_in_a_sandbox_after_the_loss_does_not_replace_the_copy(project, memory, committed):
    memory.checkpoint("before")
    project.git("clean", "-xdf")
    project.cli("checkpoint", "after", MEMLOOP_HOME=str(project.put("../blocked", "") / "home"))
    memory.doctor(fix=True)
    assert {"before", "after"} < set(texts(memory.list()))


def test_a_worktrees_save_is_restored_in_the_main_checkout(project, committed):
    project.git("worktree", "add", "../work")
    Project(project.path.parent / "work").memory.checkpoint("from a worktree")
    after_git_clean(project)
    assert "from a worktree" in texts(project.memory.list())


def test_a_packages_memory_is_restored_from_the_root(project, committed):
    package = Project(project.put("deep/down/api/a.txt", "").parent)
    project.commit()
    package.memory.init(here=True)
    package.memory.checkpoint("from a package")
    after_git_clean(project)
    assert "from a package" in package.read("CONTEXT.md")


@pytest.mark.parametrize(
    "correct",
    [lambda m, id: m.edit(id, "my wording"), lambda m, id: m.retract(id, "no")],
    ids=["edit", "retract"],
)
def test_a_private_correction_is_restored_beside_later_saves(project, memory, committed, correct):
    memory.init(private=True)
    correct(memory, committed.id)
    project.write(".private/notes/a.md", "- a topic\n")
    before = memory.show(committed.id)
    project.git("clean", "-xdf")
    memory.archive(memory.save("Gotchas", "later").id)
    memory.doctor(fix=True)
    after = memory.show(committed.id)
    assert (after.text, after.status) == (before.text, before.status)
    assert {"later", "a topic"} < set(texts(memory.list(status="all")))


def test_what_was_shared_or_taken_back_is_not_reported_lost(project, memory, committed):
    memory.init(private=True)
    memory.save("Gotchas", "mine")
    memory.init(private=False)
    assert memory.doctor()["problems"] == []
    assert in_home("mine") == []


@pytest.mark.parametrize("label", ["project", "worktree"])
def test_a_copy_that_was_filed_under_its_path_is_found(project, memory, committed, label):
    memory.checkpoint("filed by 0.2")
    (place,) = Path(os.environ["MEMLOOP_HOME"]).glob("spare/project-*")
    place.rename(place.with_name(f"{label}-{crc32(os.fsencode(project.folder)):08x}"))
    after_git_clean(project)
    assert "filed by 0.2" in texts(memory.list())


def test_a_new_home_gets_a_copy_at_the_next_command(project, memory, monkeypatch, tmp_path):
    memory.checkpoint("quokka")
    monkeypatch.setenv("MEMLOOP_HOME", str(tmp_path / "new home"))
    memory.list()
    assert in_home("quokka") == ["CONTEXT.md"]
