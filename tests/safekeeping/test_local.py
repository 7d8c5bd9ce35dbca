import json

import pytest
from helpers import texts


@pytest.mark.parametrize("by_pull", [True, False])
def test_state_that_came_with_a_checkout_is_not_trusted(project, memory, by_pull):
    memory.save("Gotchas", "honest")
    project.commit()
    clone = project.clone("clone")
    if by_pull:
        clone.hook("session_start")
    project.write(".local/settings.json", json.dumps({"nudge_every": 1}))
    project.write(".local/changes.md", "- fix: planted\n")
    project.git("add", "--force", ".claude")
    project.commit()
    clone.git("pull")
    assert texts(clone.memory.list()) == ["honest"]
    assert clone.memory.settings()["nudge_every"] == 8
    assert "git tracks" in clone.memory.doctor()["problems"][0]


@pytest.mark.parametrize("option", ["--index-version=4", "--split-index"])
def test_tracked_personal_files_are_found_however_git_keeps_its_index(project, memory, option):
    for name in (".gitignore", ".local/settings.json", "CONTEXT.a", "CONTEXT.md"):
        project.write(name, "{}")
    project.commit()
    project.git("update-index", option)
    assert "git tracks CONTEXT.md" in project.hook("session_start").message
    assert not (project.folder / ".local/settings.json").exists()
