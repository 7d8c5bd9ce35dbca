def test_instructions_and_checkpoints_come_back_after_a_compaction(project, memory):
    memory.save_batch("## Gotchas\n" + "".join(f"- rule {n} {'x' * 200}\n" for n in range(99)))
    memory.checkpoint("from an earlier session")
    before = project.snapshot()
    project.prompt(
        "Fix the login page. Never touch vendor/! Always use TOKEN=abc123xyz here.\n```\n"
        "never pasted\n```"
    )
    assert project.snapshot() == before
    assert (
        project.holds("abc123xyz") == project.holds("login page") == project.holds("pasted") == []
    )
    project.cli("checkpoint", "found the cause", CLAUDE_CODE_SESSION_ID="one")
    context = project.hook("session_start", source="compact").context
    assert "\n- Never touch vendor/!\n" in context
    assert "found the cause" in context
    assert "earlier session" not in context
    assert len(context) <= 9000
    assert "vendor/" in project.hook("user_prompt_expansion", command_name="memloop:save").context
    assert (
        "vendor/" not in project.hook("session_start", source="compact", session_id="two").context
    )
