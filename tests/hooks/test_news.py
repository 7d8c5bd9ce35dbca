from memloop import Memory


def test_a_change_made_elsewhere_arrives_once(project, memory):
    old, moved = (memory.save("Conventions", text).id for text in ("Use spaces", "Sign commits"))
    project.hook("session_start")
    assert project.prompt() == ""
    memory.retract(old, "no more")
    memory.move(moved, to="CLAUDE.md")
    Memory.open(project.path, user=True).save("Conventions", "Write British English")
    new, _, withdrawn = project.prompt().partition("withdrawn")
    assert "British" in new and "Use spaces" in withdrawn and "Sign" not in new + withdrawn
    assert project.prompt() == ""


def test_what_the_session_saved_itself_is_no_news(project):
    project.hook("session_start")
    project.cli("save", "Conventions", "Use tabs", CLAUDE_CODE_SESSION_ID="one")
    assert project.prompt() == ""
