from helpers import Project

from memloop.hosts.base import Hook


def test_the_first_start_creates_a_memory_that_git_does_not_see(project):
    reply = project.hook("session_start", source="startup")
    assert len(reply.context.splitlines()) <= 3
    assert "created" in reply.message
    assert (project.folder / "MEMORY.md").exists()
    assert project.git("status", "--porcelain") == ""


def test_nothing_is_created_outside_git_at_home_or_when_told_not_to(project, tmp_path):
    (tmp_path / "plain").mkdir()
    plain = Project(tmp_path / "plain")
    for event in Hook:
        assert plain.hook(event, prompt="always x").data == {}
    home = {"HOME": str(project.path), "USERPROFILE": str(project.path)}
    for env in (home, {"MEMLOOP_AUTO_INIT": "off"}, {"MEMLOOP": "off"}):
        assert project.hook("session_start", env=env).data == {}
    assert not project.folder.exists()
    assert list(plain.path.iterdir()) == []
    plain.memory.save("Gotchas", "works without git")
    assert "works without git" in plain.hook("session_start").context
