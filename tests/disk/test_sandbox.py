import os
import shutil

import pytest
from helpers import MEMLOOP, Project, texts, unavailable
from transcripts import Transcript


def confined(*writable):
    if not shutil.which("bwrap"):
        unavailable("a sandbox needs bubblewrap")
    binds = [word for place in writable for word in ("--bind", place, place)]
    return {"program": ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", *binds, *MEMLOOP]}


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_worktree_saves_corrects_and_undoes(repo, is_committed):
    old = repo.memory.save_batch("## Gotchas\n- old trap\n## Current State\n- old state\n")
    if is_committed:
        repo.commit()
    repo.git("worktree", "add", "../work")
    work = Project(repo.path.parent / "work")
    box = confined(work.path, repo.path / ".git")
    main_files = repo.snapshot()

    for entry, text in zip(old, ["new trap", "new state"]):
        work.cli("save", entry.section, text, "--supersedes", entry.id, **box)
    work.put("a.py", "changed = True\n")
    record = work.json("capture", "why it changed", **box)
    work.cli("checkpoint", "taken back", **box)
    work.cli("undo", **box)
    brief = work.hook("session_start").context
    work.hook("stop")
    assert [text in brief for text in ("new trap", "new state", "old ")] == [True, True, False]
    assert repo.snapshot() == main_files
    assert ("new trap" in work.git("diff")) == is_committed

    repo.git("worktree", "remove", "--force", "../work")
    repo.memory.save("Gotchas", "from outside")
    assert "new state" in repo.read("CONTEXT.md")
    assert ("new trap" in repo.read("MEMORY.md")) != is_committed
    assert not list(repo.path.glob(".git/memloop-held/*.md"))
    assert is_committed or "changed = True" in repo.memory.patch(record["id"])
    assert repo.memory.recall("taken back") == []
    assert repo.memory.doctor()["problems"] == []


def test_a_subfolder_gets_a_memory_of_its_own_and_the_rest_names_the_setting(project, memory):
    outer = memory.save("Gotchas", "from the root")
    inner = Project(project.put("pkg/src/a.txt", "").parent)
    box = confined(project.path / "pkg")
    for refused in (["retract", outer.id, "no"], ["save", "Gotchas", "mine", "--user"]):
        assert "sandbox.filesystem.allowWrite" in inner.refused(*refused, **box)
    assert "a memory of its own" in inner.cli("save", "Gotchas", "from the package", **box)
    assert "sandbox.filesystem.allowWrite" in inner.refused("retract", outer.id, "no", **box)
    assert inner.cli("brief", **box).count("from the") == 2
    assert texts(memory.recall("package")) == ["from the package"]


def test_reading_needs_nothing_writable(project, memory):
    memory.save("Gotchas", "the scanner is slow")
    Transcript(project, "earlier").work("scanner").stop()
    project.write("MEMORY.md", project.read("MEMORY.md") + "- the scanner was typed\n")
    for command in (["recall", "scanner"], ["brief"], ["list"]):
        assert "was typed" in project.cli(*command, **confined())
    assert "earlier" in project.cli("history", "search", "scanner", **confined())
    assert "earlier" in project.cli("history", "show", "earlier", **confined())
    assert os.fspath(project.folder) in project.cli("status", **confined())
