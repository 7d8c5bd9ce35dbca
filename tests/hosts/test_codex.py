"""What `memloop setup` writes, read by the real Codex."""

import json
import re

import pytest
from helpers import eventually, texts
from real_host import Codex, check_brief_and_skill, check_triggers

from memloop import Memory


def script(text):
    return {"type": "custom_tool_call", "call_id": f"c{hash(text)}", "name": "exec", "input": text}


def shell(command):
    return script(f"await tools.exec_command({json.dumps({'cmd': command})})")


@pytest.fixture
def codex(prepared, project, tmp_path):
    prepared("codex")
    return Codex(tmp_path / "home", project)


def test_the_brief_arrives_and_names_a_command_that_runs(codex):
    sent = codex.say("hello").sent()
    check_brief_and_skill(sent)
    command = re.search(r"in its place: (.*)", sent)[1]
    call = script(f"text(await tools.exec_command({json.dumps({'cmd': f'{command} status'})}))")
    assert "of 8,000 characters" in codex.say("status", call).sent()


def test_a_tool_call_reaches_the_users_own_memory(codex, project):
    save = 'await tools.mcp__memloop__save({section: "Conventions", text: "by MCP", user: true})'
    options = ["-c", "mcp_servers.memloop.required=true"]
    codex.say("remember this", script(save), options=options)
    assert texts(Memory.open(project.path, user=True).list()) == ["by MCP"]


def test_notes_arrive_with_its_tools_and_edits_are_captured(codex, project, memory):
    project.put("fees.py", "x = 1\n")
    project.commit()
    notes = ["fees.py rounds down", "wc ledger.lock says no such file: run the seeder"]
    memory.archive([memory.save("Gotchas", note).id for note in notes])
    patch = script(
        "await tools.apply_patch(`*** Begin Patch\n*** Add File: b.py\n+x\n*** End Patch`)"
    )
    turn = codex.say("hello", shell("sed -n 1,9p fees.py"), shell("wc ledger.lock"), patch)
    assert [sum(note in turn.sent(n) for note in notes) for n in range(3)] == [0, 1, 2]
    assert [entry.to_dict()["added"] for entry in eventually(memory.changes)] == [["b.py"]]


def test_a_subagent_and_a_compaction_get_a_brief(codex, memory):
    arguments = json.dumps({"task_name": "look", "message": "subtask", "fork_turns": "none"})
    spawn = {"type": "function_call", "call_id": "s", "namespace": "collaboration"}
    turn = codex.say(
        "the main task",
        {**spawn, "name": "spawn_agent", "arguments": arguments},
        *[shell("sleep 2")] * 2,
    )
    theirs = [s for s in map(turn.sent, range(len(turn.requests))) if "the main task" not in s]
    assert "the newest" in theirs[0]

    options = ["-c", "model_auto_compact_token_limit=10"]
    after = codex.say("Never touch vendor/.", shell("true"), "a summary", options=options).sent()
    assert "the newest" in after and "word for word:\n- Never touch vendor/." in after


def test_a_command_is_stopped_once_and_its_retry_runs(codex, memory):
    memory.archive(memory.save("Gotchas", "ask Ops first\n- before running: `expr`").id)
    call = script('text(await tools.exec_command({cmd: "expr 4000000 + 321"}))')
    turn = codex.say("go", call, {**call, "call_id": "again"})
    assert "ask Ops first" in turn.sent(1)
    assert ["4000321" in turn.sent(n) for n in (1, 2)] == [False, True]


def test_each_kind_of_trigger_holds(codex, project):
    check_triggers(project, lambda *steps: codex.say("go", *steps), shell)
