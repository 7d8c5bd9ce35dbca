import json

import pytest
from transcripts import off_for_two_days, said

from memloop.text import dates


def test_a_rollout_with_an_event_for_each_message(project, memory):
    output = "Process exited with code 1\nOutput:\nNO\nfatal: no upstream"
    records = [
        ("session_meta", {"id": "c", "cwd": str(project.path), "git": {"branch": "work"}}),
        ("response_item", {"type": "message", "role": "user", "content": [{"text": "NO"}]}),
        ("event_msg", {"type": "user_message", "message": "push it"}),
        (
            "response_item",
            {
                "type": "function_call",
                "name": "exec_command",
                "call_id": "1",
                "arguments": '{"cmd": "git push"}',
            },
        ),
        ("response_item", {"type": "function_call_output", "call_id": "1", "output": output}),
        ("event_msg", {"type": "patch_apply_end", "success": True, "changes": {"a.py": {}}}),
        ("event_msg", {"type": "agent_message", "message": "Pushed."}),
        ("event_msg", {"type": "task_complete", "last_agent_message": "Pushed."}),
        ("compacted", {"message": "so far"}),
    ]
    lines = [json.dumps({"timestamp": dates.now(), "type": t, "payload": p}) for t, p in records]
    project.put("../codex_home/archived_sessions/rollout-c.jsonl", "\n".join(lines))
    project.put("../codex_home/sessions/2026/01/01/rollout-d.jsonl.zst", b"\x28\xb5")
    assert "skipped 1 compressed" in project.cli("history", "import")
    assert said(memory, "c") == [
        ("prompt", "push it"),
        ("failure", "$ git push\nfatal: no upstream"),
        ("reply", "Pushed."),
        ("summary", "so far"),
    ]
    (session,) = memory.history()
    assert (session["host"], session["branch"], session["files"]) == ("codex", "work", ["a.py"])


@pytest.mark.parametrize("is_forgotten", [False, True])
def test_a_fork_does_not_repeat_its_parent(project, memory, is_forgotten):
    def rollout(id, second, prompts, **meta):
        records = [("session_meta", {"id": id, "cwd": str(project.path), **meta})]
        records += [("event_msg", {"type": "user_message", "message": text}) for text in prompts]
        time = f"{dates.today()}T00:00:0{second}Z"
        lines = [json.dumps({"timestamp": time, "type": t, "payload": p}) for t, p in records]
        project.put(f"../codex_home/sessions/rollout-{id}.jsonl", "\n".join(lines))
        memory.history_import()

    rollout("parent", 1, ["the zebra"])
    if is_forgotten:
        memory.history_forget("parent")
    from_an_editor = "# Context from my IDE setup:\n\n## My request for Codex:\nthe pelican"
    rollout("fork", 2, ["the zebra", from_an_editor], forked_from_id="parent")
    assert said(memory, "fork") == [("prompt", "the pelican")]


def test_a_fork_does_not_bring_back_what_was_said_while_history_was_off(
    project, memory, monkeypatch
):
    off_for_two_days(memory, monkeypatch)
    yesterday = dates.days_from_now(-1) + "T12:00:00Z"
    for id, time, prompts, meta in [
        ("parent", yesterday, ["the zebra"], {}),
        ("fork", dates.now(), ["the zebra", "the pelican"], {"forked_from_id": "parent"}),
    ]:
        records = [("session_meta", {"id": id, "cwd": str(project.path), **meta})]
        records += [("event_msg", {"type": "user_message", "message": text}) for text in prompts]
        lines = [json.dumps({"timestamp": time, "type": t, "payload": p}) for t, p in records]
        project.put(f"../codex_home/sessions/rollout-{id}.jsonl", "\n".join(lines))
    memory.history_import()
    assert said(memory, "fork") == [("prompt", "the pelican")]


def rollout(project, *records, **meta):
    records = [("session_meta", {"id": "c", "cwd": str(project.path), **meta}), *records]
    lines = [
        json.dumps(
            {"timestamp": f"{dates.today()}T00:00:00.{n:03}Z", "type": kind, "payload": payload}
        )
        for n, (kind, payload) in enumerate(records)
    ]
    project.put("../codex_home/sessions/rollout-c.jsonl", "\n".join(lines) + "\n")
    return project.memory.history_import()


def turn(text):
    return [
        ("event_msg", {"type": "user_message", "message": text}),
        ("event_msg", {"type": "agent_message", "message": f"Did {text}.\n\n::git-stage{{}}"}),
    ]


@pytest.mark.parametrize("was_recorded", [False, True])
def test_a_turn_that_was_rolled_back_is_left_out(project, memory, was_recorded):
    if was_recorded:
        rollout(project, *turn("one"), *turn("two"))
    back = ("event_msg", {"type": "thread_rolled_back", "num_turns": 1})
    rollout(project, *turn("one"), *turn("two"), back, *turn("three"))
    assert [text for _, text in said(memory, "c")] == ["one", "Did one.", "three", "Did three."]


@pytest.mark.parametrize(
    ("output", "files"), [("Success. Updated the following files:", ["a.py"]), ("failed", [])]
)
def test_an_edit_is_read_from_a_patch_that_was_applied(project, memory, output, files):
    call = {"call_id": "1", "name": "apply_patch", "input": "*** Update File: a.py\n-x\n+y"}
    result = {"type": "custom_tool_call_output", "call_id": "1", "output": output}
    items = [("response_item", item) for item in ({**call, "type": "custom_tool_call"}, result)]
    rollout(project, *turn("one"), *items)
    assert memory.history()[0]["files"] == files


def test_a_session_from_a_removed_worktree_is_known_by_its_remote(project):
    project.git("remote", "add", "origin", "git@git.example.com:team/shop.git")
    git = {"repository_url": "https://git.example.com/team/shop"}
    assert rollout(project, *turn("one"), cwd="/gone/worktrees/shop", git=git)["added"] == 1


def test_a_run_of_codex_exec_is_labelled(project):
    rollout(project, *turn("one"), source="exec")
    assert "codex  script" in project.cli("history")


def test_an_automations_prompt_is_not_the_users(project, memory):
    records = [
        ("session_meta", {"id": "c", "cwd": str(project.path), "thread_source": "automation"}),
        ("event_msg", {"type": "user_message", "message": "Always list the new licences"}),
        ("event_msg", {"type": "agent_message", "message": "There are none."}),
        ("event_msg", {"type": "user_message", "message": "look at the lock file too"}),
    ]
    lines = [json.dumps({"timestamp": dates.now(), "type": t, "payload": p}) for t, p in records]
    project.put("../codex_home/archived_sessions/rollout-c.jsonl", "\n".join(lines) + "\n")
    memory.history_import()
    prompts = [text for kind, text in said(memory, "c") if kind == "prompt"]
    assert prompts == ["look at the lock file too"]
