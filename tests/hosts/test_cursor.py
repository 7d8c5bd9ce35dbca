"""Cursor itself is not run. These send what its documentation says that it sends."""

import json
import subprocess

from helpers import posix_only


def send(project, settings, event, **fields):
    hook = json.loads((project.path / settings).read_text())["hooks"][event][0]
    payload = {"workspace_roots": [str(project.path)], "conversation_id": "c", **fields}
    done = subprocess.run(
        ["sh", "-c", hook.get("hooks", [hook])[0]["command"]],
        cwd=project.path,
        input=json.dumps(payload),
        capture_output=True,
        text=True,
    )
    return json.loads(done.stdout or "{}").get("additional_context", "")


@posix_only
def test_one_brief_arrives_whichever_hooks_are_loaded(project, memory):
    memory.save("Gotchas", "for cursor")
    project.cli("setup", "claude")
    assert memory.brief() in send(project, ".claude/settings.json", "SessionStart")
    project.cli("setup", "cursor")
    assert send(project, ".claude/settings.json", "SessionStart") == ""
    assert memory.brief() in send(project, ".cursor/hooks.json", "sessionStart")


@posix_only
def test_a_file_brings_its_notes(project, memory):
    read = {"tool_name": "Read", "tool_input": {"file_path": str(project.put("a.py", ""))}}
    memory.save("Gotchas", "a.py is generated")
    project.cli("setup", "cursor")
    assert "is generated" in send(project, ".cursor/hooks.json", "postToolUse", **read)
