"""What `memloop setup` writes, read by the real Gemini CLI."""

import json

import pytest
from helpers import texts
from real_host import RealHost, check_brief_and_skill, check_triggers, install

OPTIONS = ["--model", "gemini-2.5-flash", "--approval-mode", "yolo"]


def tool(name, **fields):
    return {"tool": name, "input": fields}


@pytest.fixture
def gemini(prepared, project, tmp_path):
    project.put(".gemini/settings.json", "{\n  // the team's\n}\n")
    prepared("gemini")
    own = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
        "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
    }
    project.put("../home/.gemini/settings.json", json.dumps(own))
    return RealHost(
        install("@google/gemini-cli@0.72.0", ".bin/gemini"),
        tmp_path / "home",
        project.path,
        GEMINI_API_KEY="dummy",
        GOOGLE_GEMINI_BASE_URL="{url}",
        GEMINI_CLI_TRUST_WORKSPACE="true",
    )


def test_the_brief_a_note_and_the_tools_arrive_and_the_session_is_recorded(gemini, memory):
    memory.archive(memory.save("Gotchas", "cannot access ledger.lock: run the seeder").id)
    steps = [
        tool("run_shell_command", command="ls ledger.lock"),
        tool("write_file", file_path="a.py", content="x"),
        tool("mcp_memloop_save", section="Decisions", text="2026-01-01 | by MCP"),
        "done",
    ]
    turn = gemini.run(*OPTIONS, "-p", "hello", steps=steps)
    check_brief_and_skill(turn.sent(0))
    assert ["run the seeder" in turn.sent(n) for n in range(2)] == [False, True]
    assert turn.sent().count("] the newest") == 1
    assert texts(memory.list(section="Decisions")) == ["2026-01-01 | by MCP"]
    (session,) = memory.history()
    assert (session["host"], session["files"], session["branch"]) == ("gemini", ["a.py"], "main")
    assert [passage["text"] for passage in memory.history_show(session["id"])["passages"]] == [
        "hello",
        "$ ls ledger.lock\nls: cannot access 'ledger.lock': No such file or directory",
        "done",
    ]


def test_the_brief_comes_again_after_a_compression_and_a_clear(gemini):
    typed = ["Never touch vendor/.", "second", "third", "/compress", "fourth", "/clear", "fifth"]
    worth_compressing = [" ".join(f"{turn}w{n * n}" for n in range(1500)) for turn in "abc"]
    turn = gemini.run(*OPTIONS, typed=typed, steps=worth_compressing)
    assert len(turn.requests) == 5
    assert [turn.sent(n).count("] the newest") for n in range(5)] == [1] * 5
    assert "a summary" in turn.sent(3) and "word for word:\n- Never touch vendor/." in turn.sent(3)
    assert "a summary" not in turn.sent(4)


def test_a_command_is_stopped_once_and_its_retry_runs(gemini, project, memory):
    memory.archive(memory.save("Gotchas", "ask Ops first\n- before running: `touch`").id)
    steps = [tool("run_shell_command", command=f"touch {name}") for name in ("stopped", "retried")]
    turn = gemini.run(*OPTIONS, "-p", "go", steps=[*steps, "done"])
    assert ["ask Ops first" in turn.sent(n) for n in range(2)] == [False, True]
    assert [(project.path / name).exists() for name in ("stopped", "retried")] == [False, True]


def test_a_commands_files_are_found_from_the_folder_that_it_names(project, memory):
    project.put("api/fees.py", "x = 1\n")
    memory.archive(memory.save("Gotchas", "api/fees.py rounds down").id)
    call = {"command": "cat fees.py", "dir_path": "api"}
    reply = project.hook(
        "post_tool_use", host="gemini", tool_name="run_shell_command", tool_input=call
    )
    assert "rounds down" in reply.context


def test_each_kind_of_trigger_holds(gemini, project):
    check_triggers(
        project,
        lambda *steps: gemini.run(*OPTIONS, "-p", "go", steps=steps),
        lambda command: tool("run_shell_command", command=command),
    )
