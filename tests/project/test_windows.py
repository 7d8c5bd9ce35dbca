"""What only Windows does. `.ci/wine` runs these."""

import json
import os
import shutil
import subprocess
import sysconfig
import threading

import pytest
from helpers import ROOT, Project, Reply, texts

from memloop import MemloopError, libraries

pytestmark = pytest.mark.skipif(os.name != "nt", reason="needs Windows, or .ci/wine")


@pytest.fixture
def launcher(tmp_path, monkeypatch):
    """A copy in an odd place, with this Python's libraries as its own."""
    root = tmp_path / "Jo O'Neil (work)"
    for part in ("bin", "hooks", "memloop", "templates", "skills"):
        shutil.copytree(ROOT / part, root / part)
    monkeypatch.setenv("MEMLOOP_CACHE", str(tmp_path / "cache"))
    shutil.copytree(sysconfig.get_path("purelib"), libraries._place("core"))
    return [root / "bin" / "memloop.cmd"]


def by_cmd(project, line, stdin=""):
    options = {"cwd": project.path, "input": stdin, "capture_output": True, "encoding": "utf-8"}
    return subprocess.run(f"cmd /C {line}", **options)


def test_the_launcher_runs_commands_and_hooks(project, launcher):
    project.put("python.exe", "not this one")
    start = f'@"{launcher[0]}"'
    assert "Saved" in by_cmd(project, f'{start} save Gotchas "a | b & c → Đội"').stdout
    assert by_cmd(project, f"{start} show nothing").returncode == 1
    payload = json.dumps({"session_id": "one", "cwd": str(project.path)})
    assert (
        "a | b & c → Đội" in Reply(by_cmd(project, f"{start} hook session_start", payload)).context
    )
    assert by_cmd(project, f"{start} hook nonsense").returncode == 0


def test_cmd_runs_the_line_that_setup_writes(project, memory, launcher):
    memory.save("Gotchas", "for codex")
    assert by_cmd(project, f'@"{launcher[0]}" setup codex').returncode == 0
    hooks = json.loads((project.path / ".codex/hooks.json").read_text())["hooks"]
    line = hooks["SessionStart"][0]["hooks"][0]["command"]
    assert "for codex" in Reply(by_cmd(project, line, "{}")).context
    shutil.rmtree(launcher[0].parents[1] / "memloop")
    assert by_cmd(project, line, "{}").returncode == 0


def test_a_file_that_is_open_is_waited_for_and_then_nothing_is_written(project, memory):
    memory.save_batch("## Gotchas\n- old\n## Current State\n- old state\n")
    batch = "## Gotchas\n- new\n## Current State\n- new state\n"
    before = project.snapshot()
    with open(project.folder / "CONTEXT.md") as reader:
        with pytest.raises(MemloopError, match="nothing was written"):
            memory.save_batch(batch)
        assert project.snapshot() == before
        threading.Timer(0.5, reader.close).start()
        memory.save_batch(batch)
    memory.undo()
    memory.undo()
    assert memory.list() == []


def test_files_in_another_case_keep_their_owners(project, memory):
    project.write("memory.md", "## Gotchas\n- from the team\n")
    project.write("context.md", "- the team's background\n")
    assert "from the team" in memory.brief()
    memory.save("Gotchas", "added")
    memory.checkpoint("personal")
    assert {"memory.md", "context.md"} <= set(os.listdir(project.folder))
    assert project.read("context.md") == "- the team's background\n"
    assert texts(memory.recall("personal")) == ["personal"]
    assert texts(memory.recall("background")) == ["the team's background"]


def test_a_hook_takes_a_path_with_backslashes(project, memory):
    project.put("src/fees.py", "x = 1\n")
    memory.archive(memory.save("Gotchas", "src\\fees.py rounds down").id)
    assert "rounds down" in project.touch("src/fees.py").context
    assert "rounds down" in Project(project.path / "src").cli("recall", "rounds")
