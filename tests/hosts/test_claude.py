"""The plugin in the real Claude Code. Each delivery is checked in the model's request."""

import json
import re
import shutil
import uuid

import pytest
from helpers import ROOT, Project, eventually, texts, unavailable
from real_host import Codex, RealHost, check_triggers, install
from transcripts import Transcript

from memloop import Memory
from memloop.places.sources import auto_memory


class Claude(RealHost):
    def __init__(self, *arguments):
        settings = {"ANTHROPIC_BASE_URL": "{url}", "ANTHROPIC_API_KEY": "dummy"}
        super().__init__(*arguments, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC="1", **settings)
        self.new_session()

    def new_session(self):
        self.session = ["--session-id", str(uuid.uuid4())]

    def say(self, prompt, *steps, options=()):
        turn = self.run(
            "-p",
            prompt,
            "--output-format",
            "stream-json",
            "--verbose",
            *self.session,
            *options,
            steps=steps,
        )
        self.session[0] = "--resume"
        assert json.loads(turn.output.splitlines()[-1])["permission_denials"] == []
        return turn

    def answering(self, prompt, answers, *steps):
        """Play a front end, which answers the model's question and fails on any other request."""
        options = ["--input-format", "stream-json", "--permission-prompt-tool", "stdio"]
        output = ["--output-format", "stream-json", "--verbose"]
        talk = {"prompt": prompt, "answers": answers}
        return self.run("-p", *options, *output, *self.session, steps=steps, talk=talk)


def tool(name, **fields):
    return {"tool": name, "input": fields}


@pytest.fixture
def unplugged(launcher, project, tmp_path):
    program = install(
        "@anthropic-ai/claude-code@2.1.358", "@anthropic-ai/claude-code-linux-*64/claude"
    )
    return Claude(program, tmp_path / "home", project.path)


@pytest.fixture
def claude(unplugged, tmp_path):
    copy = tmp_path / "Jo O'Neil 李" / "memloop"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".git", ".venv*", ".*_cache"))
    unplugged.run("plugin", "marketplace", "add", copy)
    unplugged.run("plugin", "install", "memloop@memloop")
    return unplugged


@pytest.mark.parametrize("manifest", [".", ".claude-plugin/plugin.json"])
def test_the_plugin_validates(unplugged, manifest):
    assert "Validation passed\n" in unplugged.run("plugin", "validate", ROOT / manifest).output


def test_what_is_saved_is_there_next_session_and_after_a_compaction(claude, project, memory):
    first = claude.say("Hello. Never touch vendor/.")
    assert "is empty so far" in first.sent()
    assert "created .claude/memory" in first.output
    old = memory.save("Current State", "outdated")
    example = re.search(r"```sh\n(.*?)```", (ROOT / "commands/save.md").read_text(), re.S)[
        1
    ].replace(":ID", f":{old.id}")
    saving = claude.say("/save", tool("Bash", command=example))
    assert "may be worth saving:\n- Never touch vendor/." in saving.sent(0)
    assert f"Superseded {old.id}" in saving.sent()
    claude.say(
        "/memloop:checkpoint", tool("Bash", command="memloop checkpoint 'found it' 'a trailing CR'")
    )

    claude.say("/compact", "A summary that has lost everything.")
    after = claude.say("go on").sent()
    carried = ["integer cents", "word for word:\n- Never touch vendor/.", "a trailing CR"]
    assert [text for text in carried if text not in after] == []

    claude.new_session()
    assert "Late fees work" in claude.say("hello again").sent()
    memory.archive(memory.save("Gotchas", "it's a; b that breaks").id)
    assert "it's a; b that breaks" in claude.say("/recall it's a; b").sent()
    assert "of 8,000 characters" in claude.say("/memloop:status").sent()


def test_an_unsaved_session_is_known_to_the_next_and_found_by_recall(claude, project, memory):
    project.put("disks.py", "")
    project.commit()
    claude.say(
        "Why are bind mounts reported twice on the kiosk?",
        tool("Bash", command="ls mtab"),
        "mtab repeats them. We agreed to use mountinfo, tomorrow.",
    )
    first = claude.session[1]
    claude.new_session()
    assert "Ended: mtab repeats them. We agreed to use mountinfo" in claude.say("hello").sent()
    assert first[:13] in claude.say("/recall kiosk mounts").sent().partition("Past sessions")[2]

    assert [session["id"] for session in memory.history("mountinfo")] == [first]
    assert memory.history("unreviewed background") == []
    kinds = [passage["kind"] for passage in memory.history_show(first)["passages"]]
    assert kinds == ["prompt", "failure", "reply"]
    assert project.git("status", "--porcelain") == ""


def test_the_first_day(claude, project, memory, monkeypatch, tmp_path):
    # With another home, it is as if memloop had not been installed yet.
    before = {"MEMLOOP": "off", "MEMLOOP_HOME": str(tmp_path / "unused")}
    with monkeypatch.context() as earlier:
        earlier.setattr(claude, "env", {**claude.env, **before})
        claude.say("Why are bind mounts reported twice?", "mtab repeats them; use mountinfo.")
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(tmp_path / "home" / ".claude"))
    note = "---\nname: Style\ndescription: terse answers\ntype: feedback\n---\nNo summaries.\n"
    project.put(f"{auto_memory(str(project.path))}/style.md", note)

    claude.new_session()
    assert "Found 1 past session;" in claude.say("hello").output
    commands = ["memloop import --dry-run", "memloop import"]
    turn = claude.say("/memloop:import", *(tool("Bash", command=line) for line in commands))
    assert "1 past session would go to history" in turn.sent(1)
    assert len(memory.history("mountinfo")) == 1
    claude.new_session()
    last = claude.say("hello")
    assert "Found" not in last.output
    assert "No summaries." not in last.sent() and memory.recall("summaries")


def test_a_pointer_to_an_earlier_session_reaches_the_model(claude, project, memory):
    session = Transcript(project, "decided", days_ago=30)
    session.prompt("How many attempts may the retrier make in the upstream's rate limit window?")
    session.reply("SEVEN is its budget.")
    memory.history_import()
    sent = claude.say("The retrier crosses the upstream rate limit window; fix its attempts").sent()
    assert "`memloop history show decided`" in sent
    assert "SEVEN" not in sent


def test_learn_goes_from_a_whole_page_and_a_question_to_a_saved_rule(claude, project, memory):
    session = Transcript(project, "earlier", days_ago=30).prompt("no, open the PR as a draft")
    for n in range(400):
        session.prompt(f"never {n} " + "ever " * 12)
    memory.history_import()
    page = memory.learn()["text"]
    example = re.findall(r"(?s)```sh\n(.*?)\n```", (ROOT / "commands/learn.md").read_text())[-1]
    options = [{"label": label, "description": "drafts"} for label in ("Save it", "Leave it")]
    question = {"question": "Which?", "header": "Rules", "options": options, "multiSelect": True}
    turn = claude.answering(
        "/memloop:learn",
        {"Which?": "Save it"},
        tool("Bash", command="memloop learn"),
        tool("AskUserQuestion", questions=[question]),
        tool("Bash", command=example),
        tool("Bash", command="memloop learn --done"),
    )
    assert len(page) > 27_000 and page in turn.sent(1)
    assert '"Which?"="Save it"' in turn.sent(2)
    assert "Pull requests start as drafts" in project.read("CONTEXT.md")
    offered_twice = set(page.splitlines()) & set(memory.learn()["text"].splitlines())
    assert not any("never touch" in line for line in offered_twice)


def test_a_fork_and_a_compaction_repeat_nothing(claude, memory):
    claude.say("Where is the zebra crossing drawn?", "In roads.py.")
    parent = claude.session[1]
    claude.say("And the pelican crossing?", "In lights.py.", options=["--fork-session"])
    claude.say("/compact", "<summary>We looked at crossings.</summary>")
    assert [session["id"] for session in memory.history("zebra")] == [parent]
    (fork,) = memory.history("pelican")
    assert memory.history_show(fork["id"])["total"] == 2
    kinds = [passage["kind"] for passage in memory.history_show(parent)["passages"]]
    assert (kinds.count("reply"), kinds.count("summary")) == (1, 1)


def test_a_session_with_no_transcript_is_not_recorded(claude, memory):
    claude.say("Where is the zebra crossing drawn?", options=["--no-session-persistence"])
    assert memory.history() == []


def test_a_codex_session_is_handed_on(claude, prepared, project, memory, tmp_path):
    prepared("codex")
    script = 'await tools.exec_command({cmd: "ls nope"}); await tools.apply_patch(`%s`)'
    patch = "*** Begin Patch\n*** Add File: disks.py\n+x\n*** End Patch"
    call = {"type": "custom_tool_call", "call_id": "c", "name": "exec", "input": script % patch}
    codex = Codex(tmp_path / "home", project)
    codex.say("Why are bind mounts reported twice?", call, "We agreed to use mountinfo.")
    sent = claude.say("hello").sent()
    assert "Ended: We agreed to use mountinfo.\n- Files: disks.py" in sent
    assert "cannot access 'nope'" in memory.history("nope")[0]["excerpt"]


def test_the_nudge_comes_on_the_eighth_turn(claude):
    assert ["turns have passed" in claude.say(f"turn {n}").sent() for n in range(8)] == [
        False
    ] * 7 + [True]


def test_an_oversized_memory_arrives_warns_once_and_compresses(claude, project, memory):
    memory.save_batch(
        "## Decisions\n"
        + "".join(f"- entry {n} {'😀' * 40}\n" for n in range(300))
        + "- the critical one\n"
    )
    first, second = claude.say("hello"), claude.say("again")
    assert memory.brief() in first.sent()
    assert "the critical one" in first.sent()
    assert ["over its limit" in turn.output for turn in (first, second)] == [True, False]
    claude.say("/compress", tool("Bash", command="memloop compress --fit"))
    assert len(memory.list()) == 5


def test_entries_arrive_with_a_file_a_prompt_and_a_subagent(claude, project, memory):
    path = project.put("src/fees.py", "x = 1\n")
    memory.archive(
        [
            memory.save("Gotchas", text).id
            for text in ("src/fees.py rounds down", "ECONNRESET means the proxy")
        ]
    )
    memory.save("Gotchas", "a trap for subagents")
    memory.save("Current State", "not for subagents")
    reading = claude.say("why ECONNRESET?", tool("Read", file_path=str(path)))
    assert [
        "means the proxy" in reading.sent(0),
        "rounds down" in reading.sent(0),
        "rounds down" in reading.sent(1),
    ] == [True, False, True]
    turn = claude.say(
        "delegate",
        tool("Agent", description="look", prompt="subtask", subagent_type="general-purpose"),
    )
    theirs = [
        sent
        for sent in map(turn.sent, range(len(turn.requests)))
        if "not for subagents" not in sent
    ]
    assert "a trap for subagents" in theirs[0]


def test_a_preference_a_pinned_entry_and_a_failures_note_arrive(claude, project, memory):
    Memory.open(project.path, user=True).save("Conventions", "British spelling")
    memory.pin(memory.save("Gotchas", "the early pinned one").id)
    notes = [
        "cannot access ledger.lock: run the seeder",
        "wc vault.key says no such file: ask for a key",
    ]
    memory.archive([memory.save("Gotchas", note).id for note in notes])
    memory.save_batch("## Gotchas\n" + "".join(f"- filler {n} {'x' * 90}\n" for n in range(200)))
    commands = ["ls ledger.lock", "wc vault.key 2>&1 | tail", "echo ledger.lock"]
    turn = claude.say("hello", *(tool("Bash", command=command) for command in commands))
    assert "British spelling" in turn.sent(0).partition("</user-memory>")[0]
    assert "the early pinned one" in turn.sent(0)
    assert [[note in turn.sent(n) for note in notes] for n in range(3)] == [
        [False, False],
        [True, False],
        [True, True],
    ]


def test_edits_are_captured_by_the_end_of_the_turn(claude, project, memory):
    writes = [
        tool("Write", file_path=str(project.path / name), content="x = 1\n")
        for name in ("a.py", "b.py")
    ]
    claude.say("write two files", *writes, options=["--permission-mode", "acceptEdits"])
    eventually(lambda: [e.to_dict()["added"] for e in memory.changes()] == [["a.py", "b.py"]])
    claude.say("/memloop:capture", tool("Bash", command="memloop capture 'the reason'"))
    assert "the reason" in project.read("changes.md")


def test_the_allow_rules_let_the_model_save_by_itself(claude, project, memory):
    project.cli("setup", "permissions")
    steps = [
        tool("Skill", skill="memloop:memloop"),
        tool("Bash", command="memloop save Gotchas 'by itself'"),
    ]
    assert "What to keep" in claude.say("remember this", *steps).sent()
    assert texts(memory.list()) == ["by itself"]


@pytest.mark.parametrize("place", ["../worktree", "package"])
def test_a_sandboxed_session_saves(claude, launcher, project, memory, tmp_path, place):
    if not (shutil.which("bwrap") and shutil.which("socat")):
        unavailable("Claude Code's sandbox needs bubblewrap and socat")
    memory.save("Gotchas", "from the root")
    project.put("package/a.txt", "")
    project.commit()
    project.git("worktree", "add", "../worktree")
    here = Project(project.path / place)
    claude.cwd = here.path
    settings = json.loads((tmp_path / "home/.claude/settings.json").read_text())
    settings["sandbox"] = {
        **dict.fromkeys(["enabled", "failIfUnavailable", "enableWeakerNestedSandbox"], True),
        "allowUnsandboxedCommands": False,
    }
    (tmp_path / "home/.claude/settings.json").write_text(json.dumps(settings))
    batch = "memloop save - <<'EOF'\n## Gotchas\n- for the team\n## Current State\n- for me\nEOF"
    own = tool("Bash", command="memloop save Conventions 'British spelling' --user")
    refused = claude.say("/save", tool("Bash", command=batch), own).sent()
    assert "sandbox.filesystem.allowWrite must list" in refused

    here.cli("setup", "sandbox")
    claude.new_session()
    turn = claude.say("/save", own)
    assert all(text in turn.sent(0) for text in ("from the root", "] for the team", ") for me"))
    assert texts(Memory.open(project.path, user=True).list()) == ["British spelling"]


def test_setup_serves_claude_code_without_the_plugin(unplugged, launcher, project, memory):
    memory.save("Gotchas", "through project hooks")
    project.cli("setup", "claude", program=[launcher])
    project.cli("setup", "permissions")
    turn = unplugged.say("hello", tool("Bash", command="memloop status"))
    assert "through project hooks" in turn.sent(0) and "of 8,000 characters" in turn.sent()


def test_a_command_is_stopped_once_and_its_retry_runs(claude, project, memory):
    memory.archive(memory.save("Gotchas", "ask Ops first\n- before running: `touch`").id)
    steps = [tool("Bash", command=f"touch {name}") for name in ("stopped", "retried")]
    options = ["--allowedTools", "Bash", "--output-format", "json"]
    turn = claude.run("-p", "go", *options, steps=steps)
    assert ["ask Ops first" in turn.sent(n) for n in range(2)] == [False, True]
    assert [(project.path / name).exists() for name in ("stopped", "retried")] == [False, True]


def test_each_kind_of_trigger_holds(claude, project):
    check_triggers(
        project,
        lambda *steps: claude.run("-p", "go", "--allowedTools", "Bash", steps=steps),
        lambda command: tool("Bash", command=command),
    )


def test_calls_sent_with_a_stopped_one_are_stopped_too(claude, project, memory):
    memory.save("Conventions", "ask Ops first\n- before running: `touch`")
    together = [tool("Bash", command=f"touch {name}") for name in "ab"]
    steps = [together, tool("Bash", command="touch c")]
    claude.run("-p", "go", "--allowedTools", "Bash", steps=steps)
    assert [(project.path / name).exists() for name in "abc"] == [False, False, True]


def test_a_correction_goes_to_claude_md_comes_once_and_still_stops(claude, project, memory):
    save = "memloop save Conventions 'Ask Ops first\n- before running: `touch`' --personal"
    allowed = ["--allowedTools", "Bash"]
    claude.say("no, ask Ops first", tool("Bash", command=save), options=allowed)
    move = f"memloop move {memory.rules()[0]['id']} --to CLAUDE.md"
    claude.say("that is the team's rule", tool("Bash", command=move), options=allowed)
    memory.configure("history", False)
    turn = claude.run("-p", "go", *allowed, steps=[tool("Bash", command="touch a")])
    assert turn.sent(0).count("Ask Ops first") == 1
    assert "(in CLAUDE.md)" in turn.sent(1) and not (project.path / "a").exists()


@pytest.mark.parametrize("folder", ["short", "long " * 45])
def test_a_note_of_its_auto_memory_reaches_codex(unplugged, tmp_path, monkeypatch, folder):
    project = Project.create(tmp_path / folder.strip())
    unplugged.cwd, config = project.path, tmp_path / "home" / ".claude"
    monkeypatch.setenv("CLAUDE_CONFIG_DIR", str(config))
    note = (
        "---\nname: tabs\ndescription: tabs\nmetadata:\n  type: feedback\n---\nIndent with tabs\n"
    )
    path = f"{auto_memory(str(project.path))}/tabs.md"
    assert auto_memory(str(project.path)) in unplugged.say(
        "no, tabs", tool("Write", file_path=path, content=note)
    ).sent(0)
    project.cli("setup", "codex")
    assert Codex(tmp_path / "home", project).say("hello").sent().count("Indent with tabs") == 1
