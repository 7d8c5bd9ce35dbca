import pytest
from helpers import bullets

DRAFTS = "Pull requests start as drafts\n- before running: `gh pr create` unless `--draft`"


def before(project, command, tool="Bash", **payload):
    return project.hook("pre_tool_use", tool_name=tool, tool_input={"command": command}, **payload)


def reason(project, command, **payload):
    output = before(project, command, **payload).data.get("hookSpecificOutput", {})
    assert output.get("permissionDecision", "deny") == "deny"
    return output.get("permissionDecisionReason", "")


@pytest.fixture
def rule(memory):
    return memory.save("Conventions", DRAFTS)


def test_the_first_match_is_stopped_with_the_entry_and_the_retry_runs(project, memory, rule):
    reply = before(project, "gh pr create --fill")
    said = reply.data["hookSpecificOutput"]["permissionDecisionReason"]
    assert said.index("start as drafts") < said.index("no `--draft`") < said.index("will run")
    assert "held a command back" in reply.message and "\n" not in reply.message
    assert before(project, "gh pr create --fill").data == {}
    assert memory.show(rule.id).to_dict()["times_given"] == 1


def test_commands_are_matched_by_their_words_and_text_is_no_command(project, rule):
    matching = [
        "cd a && GH_HOST=x gh pr create",
        "git push; gh  pr create | cat",
        "ls\ngh\tpr create",
    ]
    others = [
        "gh pr create --draft",
        "gh pr list",
        "echo 'gh pr create'",
        "git commit -m 'a; gh pr create'",
        "cat <<EOF\ngh pr create\nEOF",
    ]
    for n, line in enumerate(matching + others):
        assert bool(reason(project, line, session_id=f"s{n}")) == (line in matching), line
    assert reason(project, "$env:A='b'; gh pr create", tool="PowerShell")


def test_it_comes_again_for_a_subagent_and_after_a_compaction(project, rule):
    assert reason(project, "gh pr create")
    assert reason(project, "gh pr create", agent_id="helper")
    project.hook("session_start", source="compact")
    assert reason(project, "gh pr create")


def test_a_retracted_or_contested_entry_stops_nothing(project, memory, rule):
    memory.retract(rule.id, "not any more")
    memory.save("Gotchas", "The API port is 8080\n- before running: `make serve`")
    memory.save("Gotchas", "The API port is 9090")
    assert not reason(project, "gh pr create; make serve")


def test_a_cloned_memory_stops_only_a_few_commands_and_then_gives_notes(project):
    lines = [f"note {n}\n  - before running: `tool{n}`" for n in range(8)]
    project.write("MEMORY.md", bullets("Gotchas", lines))
    assert sum(bool(reason(project, f"tool{n}")) for n in range(7)) == 5
    assert "note 7" in before(project, "tool7").context


def test_one_setting_turns_it_off(project, memory, rule):
    memory.configure("command_notes", "off")
    assert not reason(project, "gh pr create")


def test_a_trigger_that_is_typed_after_the_shortcut_was_made_is_seen(project, rule):
    assert not reason(project, "make deploy")
    typed = bullets("Gotchas", ["ask first\n  - Before\u00a0running: make deploy"])
    project.write("MEMORY.md", typed)
    assert "ask first" in reason(project, "make deploy")
