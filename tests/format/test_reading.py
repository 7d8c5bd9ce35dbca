import pytest
from helpers import texts

TOKEN = "ghp_" + "Zx9Qw3Er7Ty1Ui5Op2As8Df4Gh6Jk0LmNb12"
GUESS = "the wifi password is Lighthouse#7"


def test_a_line_typed_below_the_comment_is_part_of_the_entry(project, memory):
    entry = memory.save("Completed", "2026-01-01 | task")
    project.write("MEMORY.md", project.read("MEMORY.md") + "  - added by hand\n")
    assert memory.show(entry.id).text == "2026-01-01 | task\n- added by hand"


def test_a_block_of_prose_that_is_typed_twice_is_two_entries(project, memory):
    project.write("MEMORY.md", "## Steps\nFirst:\n```\nmake\n```\nThen:\n```\nmake\n```\n")
    assert memory.doctor(fix=True)["fixed"] == []
    second, first = memory.recall("make")
    memory.archive(first.id)
    assert memory.show(second.id).status == "live"


def test_entries_keep_their_sections_where_union_repeated_a_heading(project, memory):
    stray = "- strayed <!-- id:a1 in:Gotchas -->"
    project.write("MEMORY.md", f"## Gotchas\n## Other\n- one\n{stray}\n## Other\n- two\n")
    for fix in (False, True):
        assert memory.doctor(fix=fix)["ok"] == fix
        assert texts(memory.list(section="Gotchas")) == ["strayed"]


def test_an_entry_moved_by_hand_belongs_to_its_new_heading(project, memory):
    entry = memory.save("Gotchas", "moved")
    project.write(
        "MEMORY.md",
        "## Decisions\n" + next(t for t in project.read("MEMORY.md").splitlines() if entry.id in t),
    )
    assert memory.show(entry.id).section == "Decisions"


@pytest.mark.parametrize("typed", [GUESS, f"use {TOKEN}"])
def test_moving_typed_text_never_rewrites_it_and_undo_is_exact(project, memory, typed):
    before = project.write("MEMORY.md", f"## Gotchas\n- {typed}\n").read_bytes()
    (entry,) = memory.list()
    assert "[REDACTED" in entry.text
    memory.archive(entry.id)
    assert typed in project.read("archive.md")
    assert project.holds(TOKEN) in ([], ["archive.md"])
    memory.undo()
    assert (project.folder / "MEMORY.md").read_bytes() == before


def test_doctor_only_mentions_a_guess(project, memory):
    project.write("MEMORY.md", f"## Gotchas\n- {GUESS}\n")
    report = memory.doctor(fix=True)
    assert (report["ok"], report["fixed"]) == (True, [])
    assert any("MEMORY.md:2: 1 possible secret" in note for note in report["notes"])


@pytest.mark.parametrize(("typed", "secret"), [(GUESS, "Lighthouse"), (f"use {TOKEN}", TOKEN)])
def test_sharing_a_personal_entry_does_not_share_its_secret(project, memory, typed, secret):
    project.write("CONTEXT.md", f"## Current State\n- {typed}\n")
    assert "Redacted" in memory.move(memory.list()[0].id, section="Gotchas", to="team").notes[0]
    assert secret not in project.read("MEMORY.md")
    assert project.holds(TOKEN) == []


@pytest.mark.parametrize("how", ["typed", "confirm", "save", "batch"])
def test_an_entry_can_be_marked_as_holding_none(project, memory, how):
    text = f"the fixture's token is {TOKEN}"
    if how == "save":
        project.cli("save", "Gotchas", text, "--no-secret")
    elif how == "batch":
        memory.save_batch(f"## Gotchas\n- {text} <!-- no-secret -->\n")
    else:
        mark = " <!-- no-secret -->" if how == "typed" else ""
        project.write("MEMORY.md", f"## Gotchas\n- {text}{mark}\n")
    if how == "confirm":
        project.cli("confirm", memory.list()[0].id, "--no-secret")
    report = memory.doctor(fix=True)
    assert report["fixed"] == report["problems"] == []
    assert not any("secret" in note for note in report["notes"])
    assert text in memory.brief()
