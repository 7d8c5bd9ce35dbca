import subprocess

import pytest
from helpers import eventually
from transcripts import Transcript

LINT = "Lint first\n- before running: `git commit` needs `make lint` in `*.py`"


class Session:
    """Plays a host: each command really runs, between its hooks."""

    def __init__(self, project, id="one"):
        self.project, self.id = project, id
        project.hook("session_start", session_id=id)
        self.prompt()

    def prompt(self):
        self.project.prompt(session_id=self.id)

    def hook(self, event, command, **more):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        return self.project.hook(event, session_id=self.id, **call, **more)

    def stopped(self, command, **more):
        output = self.hook("pre_tool_use", command, **more).data.get("hookSpecificOutput", {})
        return output.get("permissionDecisionReason", "")

    def run(self, command):
        done = subprocess.run(
            command, shell=True, cwd=self.project.path, capture_output=True, text=True
        )
        if done.returncode:
            return self.hook("post_tool_use_failure", command, error=done.stderr)
        return self.hook("post_tool_use", command, tool_response={"stdout": done.stdout})

    def succeeded(self, command, output=""):
        self.hook("post_tool_use", command, tool_response={"stdout": output})

    def finish(self, **more):
        data = self.project.hook("stop", session_id=self.id, **more).data
        return data.get("reason") or data.get("hookSpecificOutput", {}).get("additionalContext", "")


@pytest.fixture
def session(project):
    project.put("app.py", "x: Any = 1\n")
    project.put("gen/api.ts", "old\n")
    project.commit()
    return lambda *rules: (
        [project.memory.save("Conventions", r) for r in rules] and Session(project)
    )


def test_needs_stops_each_breach_and_counts_what_came_of_it(session, memory):
    agent = session(LINT)
    agent.run("echo words > notes.md")
    assert not agent.stopped("git commit")
    agent.run("echo 'y = 2' >> app.py")
    assert "has not succeeded since app.py changed" in agent.stopped("git -C . commit -am x")
    agent.succeeded("make lint")
    assert not agent.stopped("git commit")
    agent.run("sed -i s/2/33/ app.py")
    assert not agent.stopped("make lint && git commit")
    assert agent.stopped("make lint; git commit")
    assert not agent.stopped("git commit")
    (rule,) = memory.rules()
    assert (rule["stops"], rule["heeded"], rule["overridden"]) == (2, 1, 1)
    memory.move(rule["id"], to="CLAUDE.md")
    assert [(each["file"], each["stops"]) for each in memory.rules()] == [("CLAUDE.md", 2)]


def test_a_check_that_failed_does_not_count_even_behind_a_pipe(session):
    agent = session(LINT)
    agent.run("echo 'y = 2' >> app.py")
    agent.run("make lint")
    agent.succeeded("make lint 2>&1 | tail", "make: *** [lint] Error 1")
    assert agent.stopped("git commit")


def test_only_the_sessions_own_changes_count(session, project):
    agent = session(LINT, "No Any\n- on adding: `Any`")
    project.put("mine.py", "y: Any = 1\n")
    Session(project, "two").run("echo 'z: Any' > theirs.py")
    agent.run("cat mine.py && python3 theirs.py; true")
    assert not agent.stopped("git commit") and not agent.finish()


def test_a_turn_is_continued_once_and_a_finding_is_given_once(session, project):
    project.put("draft.py", "persons: Any\n")
    agent = session("No Any\n- on adding: `Any` in `*.py`", "Generated\n- on editing: `gen/`")
    agent.run("echo 'y: Any = 2' | tee -a app.py draft.py gen/api.ts")
    said = agent.finish()
    assert "app.py gained the line: y: Any = 2" in said and "gen/api.ts was changed" in said
    assert "x: Any" not in said and "persons" not in said
    assert not agent.finish(stop_hook_active=True)
    agent.prompt()
    agent.run("echo 'z = 3' >> app.py")
    assert not agent.finish()


def test_what_was_taken_out_again_breaks_no_rule(session):
    agent = session("No Any\n- on adding: `Any`", "Generated\n- on editing: `gen/`")
    agent.run("echo 'y: Any' | tee -a app.py gen/api.ts")
    agent.run("git checkout app.py gen/api.ts")
    assert not agent.finish()


def test_finishing_needs_the_tests_only_in_a_turn_that_changed_files(session):
    agent = session("Test first\n- before finishing: needs `pytest`")
    agent.run("echo 'y = 2' >> app.py")
    assert "`pytest` has not succeeded" in agent.finish()
    assert not agent.finish(stop_hook_active=True)
    agent.prompt()
    agent.run("cat app.py")
    assert not agent.finish()
    agent.run("echo 'z = 2' >> app.py && true")
    agent.succeeded("uv run pytest -q", "3 passed")
    assert not agent.finish()


def test_every_rule_that_stops_a_command_is_stated_and_every_time_means_it(session):
    agent = session(*(f"Rule {word}\n- before running: `make` every time" for word in "ABCDE"))
    tries = [agent.stopped("make") for _ in range(3)]
    assert all(f"Rule {word}" in tries[0] for word in "ABCDE")
    assert list(map(bool, tries)) == [True, False, True]


def test_a_rule_fires_exactly_while_it_is_in_force(project, memory):
    old = memory.save("Conventions", "Ask Ops\n- before running: `deploy` every time")
    new = memory.save("Conventions", "Ask the release manager", supersedes=old.id)
    project.write("PINNED.md", "- Back up first\n  - before running: `migrate`\n")
    said = Session(project).stopped("deploy && migrate")
    assert "release manager" in said and "Back up" in said and "Ask Ops" not in said
    memory.retract(new.id, "over")
    assert not Session(project, "two").stopped("deploy")


def test_an_edit_through_the_shell_leaves_a_change_record(session, memory):
    agent = session("Be kind")
    agent.run("echo 'y = 2' >> app.py")
    agent.finish()
    eventually(lambda: "app.py" in str(memory.changes()))


def test_a_rule_is_tried_on_transcripts_and_nothing_is_stored(project, memory):
    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    first = Transcript(project, "first").prompt("fix it").edited("app.py")
    first.ran(f"TOKEN={token} git commit -m x", "ok").ran("make lint", "ok").ran("git commit", "ok")
    Transcript(project, "elsewhere", cwd="/another").edited("app.py").ran("git commit", "ok")
    found = memory.rules_try(LINT)
    assert (found["sessions"], found["matched"], found["stops"]) == (1, 2, 1)
    assert "git commit -m x" in found["examples"][0]["what"] and token not in str(found)
    assert memory.rules() == [] and memory.history() == []


@pytest.mark.parametrize(("prompts", "is_stopped"), [(1, False), (2, True)])
def test_obeying_a_stop_does_not_let_a_later_breach_through(session, prompts, is_stopped):
    agent = session("No force\n- before running: `git push --force` every time")
    assert agent.stopped("git push --force") and not agent.stopped("git push")
    for _ in range(prompts):
        agent.prompt()
    assert bool(agent.stopped("git push --force origin main")) == is_stopped


def test_what_git_brings_is_not_the_sessions_work(session, project):
    project.git("checkout", "-b", "theirs")
    project.put("app.py", "x: Any = 1\ntheirs: Any = 2\n")
    project.put("gen/api.ts", "new\n")
    project.git("commit", "-am", "a colleague's work")
    project.git("checkout", "main")
    agent = session("No Any\n- on adding: `Any`", "Generated\n- on editing: `gen/`")
    agent.run("git checkout theirs")
    agent.run("true app.py gen/api.ts")
    assert not agent.finish()
    agent.run("echo 'mine: Any' >> app.py")
    said = agent.finish()
    assert "mine: Any" in said and "theirs" not in said


def test_old_lines_in_a_worktree_within_the_project_are_not_added(session, project):
    project.git("worktree", "add", ".claude/worktrees/w")
    agent = session("No Any\n- on adding: `Any`")
    agent.run("echo 'k = 1' >> .claude/worktrees/w/app.py")
    assert not agent.finish()


def test_a_rule_that_is_heeded_goes_on_stopping(session):
    agent = session("Generated\n- on editing: `gen/`")
    for turn in range(6):
        agent.prompt()
        agent.run(f"echo {turn} >> gen/api.ts")
        assert agent.finish()
        agent.run("git checkout gen/api.ts")
        assert not agent.finish(stop_hook_active=True)


def test_a_scratch_file_breaks_no_rule(session, project):
    project.put(".gitignore", "scratch.py\n")
    agent = session(LINT, "No Any\n- on adding: `Any`")
    agent.run("echo 'y: Any' | tee scratch.py try.py")
    agent.run("rm try.py")
    assert not agent.stopped("git commit")
    agent.run("rm app.py")
    assert "since app.py changed" in agent.stopped("git commit")


def test_a_trial_quotes_nothing_that_was_private(project, memory):
    session = Transcript(project, "first").prompt("deploy for <private>Quokka Ltd</private>")
    session.ran("make deploy T=Quokka", "ok")
    found = memory.rules_try("before running: `make deploy`")
    assert found["stops"] == 1 and "Quokka" not in str(found)


def test_an_edit_in_the_line_that_commits_needs_its_check_too(session):
    agent = session(LINT)
    assert not agent.stopped("sed -i s/1/2/ app.py && make lint && git commit -a")
    assert agent.stopped("sed -i s/1/2/ app.py && git commit -a")


@pytest.mark.parametrize("flags", ["-i", "-Ei", "-i.bak"])
def test_a_trial_sees_an_edit_in_place_however_sed_is_told(project, memory, flags):
    session = Transcript(project, "first").prompt("fix it")
    session.ran(f"sed {flags} s/1/2/ app.py", "").ran("git commit -a", "ok")
    assert memory.rules_try(LINT)["stops"] == 1
