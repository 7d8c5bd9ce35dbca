import pytest
from helpers import Project, texts


@pytest.mark.parametrize("tracked", [True, False])
def test_removing_a_worktree_loses_nothing(project, memory, tmp_path, tracked):
    if tracked:
        memory.save("Gotchas", "base")
    project.commit()
    project.git("worktree", "add", "-b", "side", str(tmp_path / "side"))
    side = Project(tmp_path / "side")
    side.hook("session_start")
    side.memory.save_batch(
        "## Gotchas\n- from the side\n## Current State\n- side state\n## Checkpoint Log\n"
        "### side note\n"
    )
    assert "side state" in side.memory.brief()
    assert "side state" not in memory.brief()
    assert ("from the side" in memory.brief()) != tracked
    side.commit()
    project.git("worktree", "remove", str(side.path))
    project.git("checkout", "side")
    assert {"from the side", "side state", "side note"} <= {*texts(memory.list())}
    assert "side state" in memory.brief()


def test_a_subfolder_finds_the_nearest_memory(project, memory, tmp_path):
    web = Project(project.put("packages/web/a.txt", "").parent)
    web.memory.save("Gotchas", "at the top")
    web.write("MEMORY.md", "- the package's own\n")
    assert (texts(memory.list()), texts(web.memory.list())) == (
        ["at the top"],
        ["the package's own"],
    )
    project.cli("save", "Gotchas", "elsewhere", MEMLOOP_DIR=str(tmp_path / "kept"))
    assert "elsewhere" in (tmp_path / "kept" / "MEMORY.md").read_text()
