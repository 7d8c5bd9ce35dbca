from helpers import needs_git

from memloop.text import dates


@needs_git
def test_a_save_gets_an_id_a_date_and_the_git_author(project):
    entry = project.json("save", "decisions", "- chose A over B | reason: C")
    assert entry["text"] == f"{dates.today()} | chose A over B | reason: C"
    assert (entry["author"], entry["section"], entry["file"]) == (
        "Test Author",
        "Decisions",
        "MEMORY.md",
    )
    assert project.json("show", entry["id"][:5])["id"] == entry["id"]


def test_a_new_project_context_supersedes_the_old(memory):
    old, new = (
        memory.save("Project Context", "A shop."),
        memory.save("Project Context", "A library."),
    )
    assert (memory.show(old.id).status, new.supersedes) == ("superseded", [old.id])


def test_an_exact_repeat_is_reported_and_not_stored(project, memory):
    entry = memory.save("Decisions", "2020-01-01 | chose X")
    assert f"Already have {entry.id}" in project.cli("save", "Decisions", "chose  X")
    assert len(memory.list(status="all")) == 1


def test_text_that_only_looks_like_a_repeat_or_a_bullet_is_kept(memory):
    wanted = [
        "2026-01-05 | rotate certs",
        "2026-06-05 | rotate certs",
        "2026-07-05 | * matches everything",
    ]
    assert [memory.save("Completed", text).text for text in wanted] == wanted
    assert memory.save("Gotchas", "* matches everything").text == "* matches everything"


def test_a_batch_can_come_from_a_file(project, memory):
    project.put("src/fees.py", "")
    project.put("batch.md", "\ufeff## Gotchas\r\n- src\\fees.py rounds down\r\n")
    project.cli("save", "--file", "batch.md")
    assert [entry.anchors for entry in memory.list()] == [["src/fees.py"]]
    assert project.run("save").returncode == 2


def test_a_shared_folder_does_not_make_entries_similar(memory):
    first = memory.save("Gotchas", "raise the layout in app/index/tables.py")
    assert not memory.save("Gotchas", "app/index/search.py wants phrases").similar
    assert first in memory.save("Gotchas", "app/index/tables.py has a layout").similar


def test_a_correction_keeps_the_triggers_unless_it_has_its_own(memory):
    old = memory.save("Conventions", "Ask Ops\n- before running: `deploy`")
    new = memory.save("Conventions", "Ask Release", supersedes=[old.id])
    assert new.text == "Ask Release\n- before running: `deploy`"
    last = memory.save("Conventions", "Ask\n- before running: `ship`", supersedes=[new.id])
    assert "deploy" not in last.text
