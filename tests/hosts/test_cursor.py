import json
import subprocess

from helpers import posix_only


@posix_only
def test_the_hook_for_cursor_answers_in_its_form(project, memory, tmp_path):
    memory.save("Gotchas", "for cursor")
    project.cli("setup", "cursor")
    command = json.loads((project.path / ".cursor/hooks.json").read_text())["hooks"][
        "sessionStart"
    ][0]["command"]
    payload = json.dumps({"workspace_roots": [str(project.path)], "conversation_id": "c"})
    done = subprocess.run(
        ["sh", "-c", command], cwd=tmp_path, input=payload, capture_output=True, text=True
    )
    assert json.loads(done.stdout) == {"additional_context": memory.brief()}
