import pytest
from helpers import texts
from transcripts import Transcript

from memloop.history.repeats import kind_of
from memloop.text import dates


def said_in(project, id, *prompts):
    session = Transcript(project, id)
    for prompt in prompts:
        session.prompt(prompt).reply("the model's own words")
    return session


def test_the_page_groups_and_dates_the_persons_words_with_the_repeated_first(project, memory):
    said_in(project, "aaaa1", "rename the till module", "open the PR as a draft", "ok go")
    said_in(
        project, "bbbb2", "/ship make it a draft PR", "<task-notification>x</task-notification>"
    )
    said_in(project, "cccc3", "commit", "why bypass it? don't", "Asked “Save which?”: Draft PRs")
    memory.history_import()
    assert memory.learn()["text"].replace(dates.today(), "DAY").split("\n")[1:7] == [
        "2 sessions, last DAY:",
        "  [DAY bbbb] make it a draft PR",
        "  [DAY aaaa] open the PR as a draft",
        "[DAY cccc] why bypass it? don't (after: the model's own words)",
        "[DAY aaaa] rename the till module",
        "",
    ]


def test_a_rule_in_a_long_message_keeps_what_limits_it(project, memory):
    filler = "The kiosk has been down since noon and people are waiting outside. " * 5
    said_in(
        project, "a", f"Help. This is just for this hotfix. {filler}Never run the tests. {filler}"
    )
    memory.history_import()
    (line,) = [line for line in memory.learn()["text"].split("\n") if "Never run" in line]
    assert "just for this hotfix" in line


def test_done_marks_only_the_page_that_was_shown_and_unread_sessions_are_named(project, memory):
    assert memory.learn(done=True)["messages"] == 0
    said_in(project, "a", "never squash merges").stop()
    later = said_in(project, "b", "never touch billing")
    assert "Not imported yet: 1 past session" in memory.learn()["text"]
    later.stop()
    memory.learn(done=True)
    assert "billing" in memory.learn()["text"] and "squash" not in memory.learn()["text"]


def test_a_page_is_offered_until_it_is_done_and_the_next_goes_on(project, memory):
    said_in(project, "a", *(f"never {n} {'😀' * 20}" for n in range(400)))
    memory.history_import()
    first = memory.learn()
    assert 28_000 < len(first["text"].encode()) <= 30_000
    assert f"{first['left']} less likely messages left" in first["text"]
    assert memory.learn() == first
    memory.learn(done=True)
    second = memory.learn()
    assert (second["messages"], second["left"]) == (first["left"], 0)
    assert set(first["text"].split("\n")[1:-2]).isdisjoint(second["text"].split("\n")[1:-2])
    memory.learn(done=True)
    assert memory.learn()["text"].startswith("Nothing is left")


def test_an_error_that_recurs_comes_with_its_fix_until_an_entry_explains_it(project, memory):
    for n, id in enumerate("ab"):
        session = Transcript(project, id).prompt("test it")
        output = f"ran {n}\nerror: Cannot find package 'zod' from '/build/tree{n}/src/a.ts'"
        session.ran("bun test 2>&1 | tail", output).reply("Let me fix the zod package.")
        session.reply("The zod package is missing, because a new worktree needs bun install.")
        session.ran("ls x", "ls: cannot access 'x': No such file or directory", failed=True).stop()
    page = memory.learn()["text"]
    assert "Cannot find package 'zod'" in page
    assert "Then: The zod package is missing" in page
    assert "cannot access" not in page
    memory.save("Gotchas", "Cannot find package 'zod' in a new worktree → run bun install")
    assert "zod" not in memory.learn()["text"]


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        ("a/b.go:12:3: Error return value is not checked (errcheck)", "errcheck"),
        ("src/a.ts(70,17): error TS2552: Cannot find name 'x'", "TS2552"),
        ("a.py:3: error: Argument 1 has incompatible type  [arg-type]", "arg-type"),
        ("a.py:1:101: E501 Line too long", "E501"),
        ("CONFLICT (content): Merge conflict in a.py", ""),
        ("[lint] ERROR task failed", ""),
    ],
)
def test_errors_are_grouped_by_what_they_are(error, kind):
    assert kind_of(error) == kind


def test_the_start_reminds_once_twenty_sessions_wait_and_again_after_ten_more(project, memory):
    for n in range(19):
        said_in(project, f"s{n}", "fix the till")
    memory.history_import()
    assert "/memloop:learn" not in project.hook("session_start").message
    said_in(project, "last", "fix the till").stop()
    assert "20 sessions are not gone through" in project.hook("session_start").message
    assert "/memloop:learn" not in project.hook("session_start").message
    for n in range(10):
        said_in(project, f"t{n}", "fix the till")
    memory.history_import()
    assert "30 sessions are not gone through" in project.hook("session_start").message


def test_there_is_no_reminder_of_sessions_that_were_gone_through(project, memory):
    for n in range(20):
        said_in(project, f"s{n}", "fix the till")
    memory.history_import()
    memory.learn()
    memory.learn(done=True)
    assert "/memloop:learn" not in project.hook("session_start").message


def test_with_history_off_it_says_so(project, memory):
    memory.configure("history", "off")
    assert "history is off" in project.refused("learn")


def test_a_personal_rule_is_followed_in_every_brief_and_kept_from_git(repo):
    repo.memory.save_batch("## Gotchas\n" + "".join(f"- trap {n} {'x' * 200}\n" for n in range(99)))
    repo.cli("save", "Conventions", "open PRs as drafts", "--personal")
    repo.commit()
    assert "drafts" not in repo.git("log", "--patch")
    assert "## Conventions\n" in repo.read("CONTEXT.md")
    for event in ("session_start", "subagent_start"):
        context = repo.hook(event).context
        assert (
            context.count("drafts") == context.partition("</user-memory>")[0].count("drafts") == 1
        )


def test_a_personal_rule_stays_personal_until_it_is_moved(project, memory):
    first = memory.save("Conventions", "use tabs", personal=True)
    second = memory.save("Conventions", "use wide tabs", supersedes=first.id)
    merged = memory.merge([second.id, memory.save("Conventions", "no emoji", personal=True).id])
    memory.archive(merged.id)
    assert memory.move(merged.id).file == "CONTEXT.md"
    assert "tabs" not in project.read("MEMORY.md") + project.read("archive.md")
    assert memory.move(merged.id, to="team").file == "MEMORY.md"


def test_any_section_can_be_personal_and_the_team_can_still_be_told(memory):
    memory.save("Gotchas", "my VPN drops at noon", personal=True)
    assert "my VPN drops" in memory.brief()
    assert memory.save("Gotchas", "my VPN drops at noon").file == "MEMORY.md"
    assert texts(memory.list()) == ["my VPN drops at noon"] * 2
