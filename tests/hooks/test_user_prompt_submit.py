def test_the_eighth_turn_without_a_save_is_nudged_for_each_session_alone(project):
    project.hook("session_start")
    for turn in range(1, 8):
        assert project.prompt() == ""
        if turn == 4:
            assert project.prompt(session_id="two") == ""
            project.cli("checkpoint", "by the other session", CLAUDE_CODE_SESSION_ID="two")
            assert project.hook("pre_compact", trigger="auto").data == {}
            project.hook("session_start", source="compact")
    assert "8 turns" in project.prompt()
    assert project.prompt() == ""


def test_a_save_restarts_the_count_and_the_settings_apply(project):
    project.hook("session_start")
    every = {"MAGNUM_MEMORY_NUDGE_EVERY": "2"}
    project.prompt(env=every)
    project.cli("save", "Gotchas", "x", CLAUDE_CODE_SESSION_ID="one")
    assert project.prompt(env=every) == ""
    assert project.prompt(env={**every, "MEMLOOP_NUDGE": "off"}) == ""
    assert "turns" in project.prompt(env=every)


def test_a_notice_or_a_command_is_no_turn_and_brings_no_note(project, memory):
    memory.archive(memory.save("Gotchas", "src/ferry_times.py ignores midnight").id)
    notice = "<task-notification>src/ferry_times.py changed</task-notification>"
    assert {project.prompt(text) for text in [notice, "/compact"] * 8} == {""}
    assert project.prompt("<ide_opened_file>src/ferry_times.py</ide_opened_file>thanks") == ""
