"""What `memloop setup` writes, read by the real Codex."""

from real_host import Codex, check_brief_and_skill


def test_the_brief_skill_and_server_arrive(prepared, project, tmp_path):
    prepared("codex")
    codex = Codex(tmp_path / "home", project)
    check_brief_and_skill(codex.say("hello").sent())
    assert "serve" in codex.run("mcp", "get", "memloop").output
