import os

import pytest
from helpers import posix_only, texts


@posix_only
def test_the_mode_and_a_link_inside_the_project_are_kept(project, memory):
    target = project.put("docs/notes.md", "## Gotchas\n")
    target.chmod(0o640)
    project.folder.mkdir(parents=True)
    (project.folder / "MEMORY.md").symlink_to(target)
    memory.save("Gotchas", "through the link")
    assert "through the link" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o640


@posix_only
@pytest.mark.parametrize(
    "moment", [".json", "MEMORY.md"], ids=["while journalling", "just before the rename"]
)
def test_a_hand_edit_made_during_a_write_is_kept(project, memory, monkeypatch, moment):
    memory.save("Gotchas", "first")
    rename, pending = os.replace, ["- typed meanwhile\n"]

    def edit_then_rename(source, target):
        if target.endswith(moment) and pending:
            project.write("MEMORY.md", project.read("MEMORY.md") + pending.pop())
        rename(source, target)

    monkeypatch.setattr(os, "replace", edit_then_rename)
    memory.save("Gotchas", "second")
    assert sorted(texts(memory.list())) == ["first", "second", "typed meanwhile"]
    assert len(list(project.folder.glob(".local/journal/*"))) == 2


def test_what_a_killed_writer_staged_is_swept_away(project, memory):
    memory.save("Gotchas", "first")
    left = project.write("MEMORY.md.0a1b.memloop-tmp", "half")
    memory.save("Gotchas", "second")
    assert not left.exists()
