"""What `memloop setup` writes, read by the real Gemini CLI."""

import json

from real_host import RealHost, check_brief_and_skill, install


def test_the_brief_skill_and_server_arrive_and_the_session_is_recorded(
    prepared, project, memory, tmp_path
):
    prepared("gemini")
    settings = {
        "GEMINI_API_KEY": "dummy",
        "GOOGLE_GEMINI_BASE_URL": "{url}",
        "GEMINI_CLI_TRUST_WORKSPACE": "true",
    }
    gemini = RealHost(
        install("@google/gemini-cli@0.72.0", ".bin/gemini"),
        tmp_path / "home",
        project.path,
        **settings,
    )
    own = {
        "security": {"auth": {"selectedType": "gemini-api-key"}},
        "privacy": {"usageStatisticsEnabled": False},
    }
    project.put("../home/.gemini/settings.json", json.dumps(own))
    steps = [
        {"tool": "run_shell_command", "input": {"command": "ls nope"}},
        {"tool": "write_file", "input": {"file_path": "a.py", "content": "x"}},
        "done",
    ]
    options = ["--model", "gemini-2.5-flash", "--approval-mode", "yolo"]
    sent = gemini.run(*options, "-p", "hello", steps=steps).sent(0)
    check_brief_and_skill(sent)
    assert "memloop_recall" in sent
    (session,) = memory.history()
    assert (session["host"], session["files"], session["branch"]) == ("gemini", ["a.py"], "main")
    assert [passage["text"] for passage in memory.history_show(session["id"])["passages"]] == [
        "hello",
        "$ ls nope\nls: cannot access 'nope': No such file or directory",
        "done",
    ]
