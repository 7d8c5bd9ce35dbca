import pytest
from helpers import Project, posix_only


@posix_only
@pytest.mark.parametrize("link", [".claude/memory/MEMORY.md", ".claude/memory", ".claude"])
def test_a_link_out_of_the_project_is_not_followed(project, tmp_path, link):
    outside = Project(tmp_path / "outside")
    outside.write("MEMORY.md", "- private\n")
    before = outside.snapshot(without="")
    (project.path / link).parent.mkdir(parents=True, exist_ok=True)
    (project.path / link).symlink_to(outside.path / link)
    reply = project.hook("session_start")
    assert "private" not in reply.context
    assert "links outside the project" in reply.message
    assert "links outside" in project.refused("save", "Gotchas", "x")
    assert outside.snapshot(without="") == before
