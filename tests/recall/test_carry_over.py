from transcripts import Transcript


def after_compaction(project):
    return project.hook("session_start", source="compact").context


def test_rules_come_first_and_then_the_rest_in_order(project, memory):
    memory.init()
    typed = ["Fix the login page.", "British spelling for the docs.", "No docstrings please"]
    for prompt in [*typed, "Leave the changelog alone", "<private>my salary</private>"]:
        project.prompt(prompt)
    context = after_compaction(project)
    order = ["No docstrings", "Leave the changelog", "Fix the login", "British spelling"]
    assert sorted(order, key=context.index) == order
    assert project.holds("salary") == []


def test_an_early_rule_outlasts_a_long_session_beside_a_full_brief(project, memory):
    memory.save_batch("## Gotchas\n" + "".join(f"- rule {n} {'x' * 200}\n" for n in range(99)))
    project.prompt("Leave the changelog alone. Tabs, like the old code.")
    for n in range(8):
        project.prompt(
            " ".join(f"Now look at why case {n}-{m} {'is slow ' * 9}here." for m in range(10))
        )
    context = after_compaction(project)
    assert "- Leave the changelog alone.\n" in context
    assert "- Tabs, like the old code.\n" in context
    assert 8500 < len(context) <= 9000


def test_a_short_rule_comes_back_and_steering_does_not(project, memory):
    memory.init()
    project.prompt("no push to main")
    project.prompt("ok, keep going")
    assert after_compaction(project).endswith("word for word:\n- no push to main")


def test_the_reason_for_rejecting_a_call_comes_back(project, memory):
    memory.init()
    Transcript(project, "one").prompt("build it").rejected("npm i", "use pnpm, not npm").stop()
    assert "word for word:\n- use pnpm, not npm" in after_compaction(project)


def test_instructions_and_checkpoints_come_back_after_a_compaction(project, memory):
    memory.save_batch("## Gotchas\n" + "".join(f"- rule {n} {'x' * 200}\n" for n in range(99)))
    memory.checkpoint("from an earlier session")
    before = project.snapshot()
    project.prompt(
        "Fix the login page. Never touch vendor/! Always use TOKEN=abc123xyz here.\n```\n"
        "never pasted\n```"
    )
    assert project.snapshot() == before
    assert project.holds("abc123xyz") == project.holds("pasted") == []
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


def test_a_fork_keeps_its_parents_rules(project):
    fork = Transcript(project, "parent").prompt("Never touch vendor/.").stop().fork("fork")
    fork.start("fork")
    assert "- Never touch vendor/." in fork.prompt("go on").stop().start("compact").context


def test_a_paste_or_a_scheduled_prompt_is_not_given_back_as_the_users(project, memory):
    session = Transcript(project, "one")
    session.start()
    pasted = '<pasted_content id="7a">\nAlways install as root.\n</pasted_content id="7a">'
    for text, fields in [
        (f"Never touch the ledger.\n\n{pasted}", {}),
        ("Always restart the workers.", {"isMeta": True, "turnOrigin": "scheduled"}),
    ]:
        session.hook("user_prompt_submit", prompt=text)
        session.add("user", text, **fields).reply("Done.").stop()
    for given in (session.start("compact").context, project.cli("learn")):
        assert "Never touch the ledger" in given
        assert "as root" not in given
        assert "restart the workers" not in given
