import pytest
from helpers import Project
from transcripts import Transcript, home_holds

from memloop import Memory

SENTENCE = "Never mention zanzibar."


def anywhere(*projects):
    held = [name for project in projects for name in project.holds("zanzibar")]
    return held + home_holds("zanzibar")


@pytest.fixture
def package(project, memory):
    memory.init()
    package = Project(project.put("deep/down/api/a.txt", "").parent)
    package.memory.init(here=True)
    return package


@pytest.mark.parametrize("typed", [False, True])
def test_purge_follows_an_entry_that_moved_to_the_users_memory(project, memory, tmp_path, typed):
    if typed:
        project.write("MEMORY.md", f"## Gotchas\n- {SENTENCE}\n")
    else:
        memory.save("Gotchas", SENTENCE)
    (entry,) = memory.list()
    project.cli("move", entry.id, "--to", "user")
    project.cli("view", "--no-open")
    elsewhere = Project.create(tmp_path / "elsewhere")
    Memory.open(elsewhere.path, user=True).purge(entry.id)
    assert anywhere(project) == []


def test_purge_reaches_a_packages_page_and_session_state(project, memory, package):
    entry = memory.save("Gotchas", SENTENCE)
    package.prompt(SENTENCE)
    package.cli("view", "--no-open")
    memory.purge(entry.id)
    assert anywhere(project, package) == []


def test_purge_spares_a_journal_that_never_had_the_entry(project, memory, package):
    package.memory.save("Gotchas", "unrelated")
    memory.purge(memory.save("Gotchas", SENTENCE).id)
    assert package.memory.undo()["action"] == "save"


def test_purge_reaches_a_sync_tools_copy_before_and_after_it_is_merged(project, memory):
    entry = memory.save("Current State", SENTENCE)
    project.write("CONTEXT (1).md", project.read("CONTEXT.md"))
    memory.doctor(fix=True)
    project.write("CONTEXT (2).md", project.read("CONTEXT.md"))
    memory.purge(entry.id)
    assert anywhere(project) == []


@pytest.mark.parametrize("how", ["forget", "age limit"])
def test_an_erased_session_leaves_nothing_in_a_package(project, memory, package, how):
    session = Transcript(package, "a", days_ago=3).prompt(SENTENCE).reply("I will not.").stop()
    session.hook("user_prompt_submit", prompt=SENTENCE)
    package.cli("view", "--no-open")
    assert {"view.html", "a.log"} <= set(package.holds("zanzibar"))
    if how == "forget":
        memory.history_forget(all=True)
    else:
        memory.configure("history_days", 1)
        memory.history()
    assert anywhere(project, package) == []


def test_purge_reaches_a_sandboxed_worktrees_journal(project, memory):
    entry = memory.save("Gotchas", SENTENCE)
    record = project.put(".git/memloop-held/journal/work/000000001.json", f'["{SENTENCE}"]')
    memory.purge(entry.id)
    assert not record.exists()
