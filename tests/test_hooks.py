import json
import subprocess
import time

import pytest
from helpers import MEMLOOP, Project, Reply, texts

from memloop.hooks.runner import EVENTS
from memloop.store.commit import locked
from memloop.text.instructions import standing_instructions


def test_the_first_start_creates_a_memory_that_git_does_not_see(project):
    reply = project.hook("session_start", source="startup")
    assert len(reply.context.splitlines()) <= 3
    assert "created" in reply.message
    assert (project.folder / "MEMORY.md").exists()
    assert project.git("status", "--porcelain") == ""


def test_nothing_is_created_outside_git_at_home_or_when_told_not_to(project, tmp_path):
    (tmp_path / "plain").mkdir()
    plain = Project(tmp_path / "plain")
    for event in EVENTS:
        assert plain.hook(event, prompt="always x").data == {}
    home = {"HOME": str(project.path), "USERPROFILE": str(project.path)}
    for env in (home, {"MEMLOOP_AUTO_INIT": "off"}, {"MEMLOOP": "off"}):
        assert project.hook("session_start", env=env).data == {}
    assert not project.folder.exists()
    assert list(plain.path.iterdir()) == []
    plain.memory.save("Gotchas", "works without git")
    assert "works without git" in plain.hook("session_start").context


def test_the_eighth_turn_without_a_save_is_nudged_for_each_session_alone(project):
    project.hook("session_start")
    for turn in range(1, 8):
        assert project.prompt() == ""
        if turn == 4:
            assert project.prompt(session_id="two") == ""
            project.cli("checkpoint", "by the other session", CLAUDE_CODE_SESSION_ID="two")
            assert project.hook("pre_compact", trigger="auto").data == {}
            project.hook("session_start", source="compact")
    assert "8 turns" in project.prompt()
    assert project.prompt() == ""


def test_a_save_restarts_the_count_and_the_settings_apply(project):
    project.hook("session_start")
    every = {"MAGNUM_MEMORY_NUDGE_EVERY": "2"}
    project.prompt(env=every)
    project.cli("save", "Gotchas", "x", CLAUDE_CODE_SESSION_ID="one")
    assert project.prompt(env=every) == ""
    assert project.prompt(env={**every, "MEMLOOP_NUDGE": "off"}) == ""
    assert "turns" in project.prompt(env=every)


def test_stop_warns_once_and_counts_characters_of_content(project):
    project.write("MEMORY.md", "- " + "漢" * 7000 + f"\n<!-- {'x' * 9000} -->\n")
    assert project.hook("stop").data == {}
    before = project.write("MEMORY.md", "- " + "漢" * 8100 + "\n").read_bytes()
    replies = [project.hook("stop").data for _ in range(10)]
    assert [list(reply) for reply in replies] == [["systemMessage"]] + [[]] * 9
    assert (project.folder / "MEMORY.md").read_bytes() == before
    assert "/compress" in project.hook("stop", session_id="two").message


@pytest.mark.parametrize(
    "stdin", ["", "not json", "[1]", '{"cwd": 7, "prompt": [], "tool_input": 3, "session_id": "../../x"}']
)
def test_bad_input_is_survived(project, memory, stdin):
    memory.save("Gotchas", "delivered")
    replies = {event: Reply(project.run("hook", event, stdin=stdin)) for event in [*EVENTS, "nonsense"]}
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
    assert "ours" in other.hook("session_start", env={"CLAUDE_PROJECT_DIR": str(project.path)}).context
    assert not other.folder.exists()


def test_a_large_rebuild_serves_the_hot_layer_and_follows_later(project):
    retired = "- revived by a merge <!-- id:r1 -->\n"
    project.write("MEMORY.md", f"## Gotchas\n- hot\n{retired}")
    project.write("archive.md", retired + "".join(f"- old {n} about src/f{n}.py\n" for n in range(2000)))
    context = project.hook("session_start").context
    assert "hot" in context
    assert "revived" not in context
    deadline = time.monotonic() + 120
    while not (found := project.touch("src/f7.py").context) and time.monotonic() < deadline:
        time.sleep(0.2)
    assert "old 7 " in found


def test_a_file_brings_its_entries_once_and_again_after_a_compaction(project, memory):
    project.put("src/a.py", "x = 1\n")
    memory.save("Gotchas", "in the brief already: src/a.py")
    memory.archive([memory.save("Gotchas", f"archived {n}", anchors=["src/a.py"]).id for n in range(4)])
    memory.retract(memory.save("Gotchas", "wrong about src/a.py").id, "no")
    project.hook("session_start")
    assert project.touch("src/b.py").data == {}
    given = [project.touch("src/a.py").context for _ in range(3)]
    assert [context.count("\n- [") for context in given] == [3, 1, 0]
    assert not any(word in "".join(given) for word in ("already", "wrong"))
    project.hook("session_start", source="compact")
    assert "archived 3" in project.touch("src/a.py").context
    assert memory.status()["last_session"]["added"]["file"]["times"] == 3


@pytest.mark.parametrize("name", ["src/fees.py", "lateFeeCap", "late_fee_cap", "ECONNRESET", "TS2345", "FeeLedger"])
def test_a_prompt_that_names_something_brings_the_entry_that_cites_it(project, memory, name):
    memory.archive(memory.save("Gotchas", f"{name} misbehaves when the cache is cold").id)
    assert project.prompt("why does it misbehave when the cache is cold?") == ""
    assert project.prompt(f"/recall {name}") == ""
    assert "misbehaves" in project.prompt(f"look at {name}, please")
    assert project.prompt(f"{name} again") == ""


def test_word_overlap_is_there_when_switched_on(project, memory):
    memory.archive(memory.save("Gotchas", "the cache is cold on Mondays").id)
    memory.configure("prompt_overlap", "on")
    assert "Mondays" in project.prompt("why is the cache cold?")


def test_a_subagent_gets_pinned_text_gotchas_and_decisions(project, memory):
    memory.save_batch("## Gotchas\n- trap\n## Decisions\n- choice\n## Completed\n- finished\n")
    project.write("PINNED.md", "pinned rule")
    context = project.hook("subagent_start").context
    assert [word in context for word in ("pinned rule", "trap", "choice", "finished")] == [True, True, True, False]


def test_instructions_and_checkpoints_come_back_after_a_compaction(project, memory):
    memory.save_batch("## Gotchas\n" + "".join(f"- rule {n} {'x' * 200}\n" for n in range(99)))
    memory.checkpoint("from an earlier session")
    before = project.snapshot()
    project.prompt("Fix the login page. Never touch vendor/! Always use TOKEN=abc123xyz here.\n```\nnever pasted\n```")
    assert project.snapshot() == before
    assert project.holds("abc123xyz") == project.holds("login page") == project.holds("pasted") == []
    project.cli("checkpoint", "found the cause", CLAUDE_CODE_SESSION_ID="one")
    context = project.hook("session_start", source="compact").context
    assert "\n- Never touch vendor/!\n" in context
    assert "found the cause" in context
    assert "earlier session" not in context
    assert len(context) <= 9000
    assert "vendor/" in project.hook("user_prompt_expansion", command_name="memloop:save").context
    assert "vendor/" not in project.hook("session_start", source="compact", session_id="two").context


@pytest.mark.parametrize(
    ("prompt", "kept"),
    [
        ("ok, and from now on use pnpm. Thanks", ["ok, and from now on use pnpm."]),
        ("Rules:\n- don't edit generated files\n- be quick", ["don't edit generated files"]),
        ("永远不要修改 vendor 目录。谢谢", ["永远不要修改 vendor 目录。"]),
        ("Actually you can touch vendor/ now.", ["Actually you can touch vendor/ now."]),
        ("Always fails on CI. I don't know why. Should we never retry? Never mind.", []),
        ("see:\n> Never run as root\n    always = True\nERROR: do not call this\n// never null", []),
    ],
)
def test_only_standing_instructions_are_kept(prompt, kept):
    assert standing_instructions(prompt) == kept


def test_each_delivery_has_a_switch(project, memory):
    memory.archive(memory.save("Gotchas", "about src/a.py").id)
    memory.save("Gotchas", "hot")
    for name in (
        "file_notes",
        "prompt_notes",
        "subagent_brief",
        "keep_instructions",
        "compaction_checkpoints",
        "note_compactions",
    ):
        memory.configure(name, False)
    assert project.touch("src/a.py").data == project.hook("subagent_start").data == {}
    assert project.prompt("Never change src/a.py.") == ""
    memory.checkpoint("a checkpoint")
    project.hook("pre_compact")
    assert project.hook("session_start", source="compact").context == memory.brief()
    assert memory.status()["last_session"]["compactions"] == 0


def test_recall_is_answered_from_the_hook_with_its_arguments_as_data(project, memory):
    memory.save("Gotchas", "it's a; b")
    asked = {"command_args": "it's a; b $(touch pwned)"}
    assert "it's a; b" in project.hook("user_prompt_expansion", command_name="memloop:recall", **asked).context
    assert project.hook("user_prompt_expansion", command_name="other:recall", **asked).data == {}
    assert not (project.path / "pwned").exists()


@pytest.mark.parametrize("by_pull", [True, False])
def test_state_that_came_with_a_checkout_is_not_trusted(project, memory, by_pull):
    memory.save("Gotchas", "honest")
    project.commit()
    clone = project.clone("clone")
    if by_pull:
        clone.hook("session_start")
    project.write(".local/settings.json", json.dumps({"nudge_every": 1}))
    project.write(".local/changes.md", "- fix: planted\n")
    project.git("add", "--force", ".claude")
    project.commit()
    clone.git("pull")
    assert texts(clone.memory.list()) == ["honest"]
    assert clone.memory.settings()["nudge_every"] == 8
    assert "git tracks" in clone.memory.doctor()["problems"][0]
