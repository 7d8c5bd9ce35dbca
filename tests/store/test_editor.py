import os
import shutil

import pytest
from helpers import Project, texts


@pytest.mark.parametrize("verb", ["archive", "restore", "share", "unshare", "done"])
def test_a_crash_after_any_rename_loses_no_entry(project, memory, monkeypatch, tmp_path, verb):
    entry = memory.save("Current State" if verb == "share" else "Active Goals", "the only copy")
    if verb == "restore":
        memory.archive(entry.id)
    rename = os.replace
    moments = []

    def rename_and_copy(source, target):
        rename(source, target)
        if target.endswith(".md"):
            moments.append(Project(tmp_path / f"moment{len(moments)}"))
            shutil.copytree(
                project.folder, moments[-1].folder, ignore=shutil.ignore_patterns(".local")
            )

    with monkeypatch.context() as patched:
        patched.setattr(os, "replace", rename_and_copy)
        {
            "archive": lambda: memory.archive(entry.id),
            "restore": lambda: memory.move(entry.id),
            "share": lambda: memory.move(entry.id, section="Gotchas", to="team"),
            "unshare": lambda: memory.move(entry.id, to="personal"),
            "done": lambda: memory.done(entry.id),
        }[verb]()
    assert len(moments) >= 2
    for moment in moments:
        assert entry.text in texts(moment.memory.list(status="all"))
