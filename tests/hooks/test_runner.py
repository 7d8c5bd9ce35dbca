import json
import subprocess
import sys

import pytest
from helpers import MEMLOOP, ROOT, Project, Reply

from memloop.hosts.base import Hook
from memloop.store.commit import locked


@pytest.mark.parametrize(
    "stdin",
    ["", "not json", "[1]", '{"cwd": 7, "prompt": [], "tool_input": 3, "session_id": "../../x"}'],
)
def test_bad_input_is_survived(project, memory, stdin):
    memory.save("Gotchas", "delivered")
    replies = {
        event: Reply(project.run("hook", event, stdin=stdin)) for event in [*Hook, "nonsense"]
    }
    assert "delivered" in replies["session_start"].context


@pytest.mark.parametrize("sent", [b"", b'{"session_id": "one"}'])
def test_stdin_left_open_and_a_held_lock_do_not_hold_a_hook(project, memory, sent):
    memory.save("Gotchas", "first")
    project.write("MEMORY.md", "- typed since\n")
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        locked(str(project.folder / ".local" / "lock")),
        subprocess.Popen([*MEMLOOP, "hook", "session_start"], cwd=project.path, **pipes) as process,
    ):
        process.stdin.write(sent)
        process.stdin.flush()
        assert process.wait(20) == 0
        assert b"typed since" in process.stdout.read()


def test_a_hook_stays_in_the_sessions_repository(project, memory, tmp_path):
    memory.save("Gotchas", "ours")
    other = Project.create(tmp_path / "other")
    assert (
        "ours" in other.hook("session_start", env={"CLAUDE_PROJECT_DIR": str(project.path)}).context
    )
    assert not other.folder.exists()


def test_each_delivery_has_a_switch(project, memory):
    memory.archive(memory.save("Gotchas", "about src/a.py").id)
    memory.save("Gotchas", "hot")
    for name in (
        "file_notes",
        "prompt_notes",
        "subagent_brief",
        "keep_instructions",
        "compaction_checkpoints",
    ):
        memory.configure(name, False)
    assert project.touch("src/a.py").data == project.hook("subagent_start").data == {}
    assert project.prompt("Never change src/a.py.") == ""
    memory.checkpoint("a checkpoint")
    project.hook("pre_compact")
    assert project.hook("session_start", source="compact").context == memory.brief()


def test_a_command_that_succeeded_does_not_load_the_store(project, memory):
    memory.init()
    project.prompt()
    sent = {"tool_name": "Bash", "tool_input": {"command": "make | tail"}, "cwd": str(project.path)}
    script = [sys.executable, "-X", "importtime", ROOT / "hooks/post_tool_use.py"]
    for output, is_loaded in [("done", False), ("make: *** [all] Error 1", True)]:
        payload = json.dumps({**sent, "tool_response": {"stdout": output}})
        assert ("sqlite3" in project.run(program=script, stdin=payload).stderr) == is_loaded
