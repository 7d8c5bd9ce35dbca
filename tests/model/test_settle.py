import pytest
from helpers import edit, fold, merged, overrule, texts


@pytest.mark.parametrize("has_memory", [True, False])
def test_two_branches_that_each_save_merge_cleanly(project, memory, has_memory):
    if has_memory:
        memory.save("Decisions", "2026-01-01 | base")
    clone = merged(
        project, lambda m: m.save("Gotchas", "ours"), lambda m: m.save("Gotchas", "theirs")
    )
    assert sorted(texts(clone.memory.list(section="Gotchas"))) == ["ours", "theirs"]


@pytest.mark.parametrize("typed", [True, False])
def test_a_retired_line_that_is_back_in_the_file_stays_retired(project, memory, typed):
    memory.save("Gotchas", "last")
    if typed:
        project.write("MEMORY.md", "## Gotchas\n- last\n")
    (last,), before = memory.list(), project.read("MEMORY.md")
    memory.retract(last.id, "wrong")
    project.write("MEMORY.md", before)
    assert memory.list() == []
    assert "duplicate id" in memory.doctor()["problems"][0]
    assert memory.doctor(fix=True)["ok"]
    assert "- last" not in project.read("MEMORY.md")


def test_a_restored_entry_stays_restored(project, memory):
    other, entry = memory.save("Gotchas", "other"), memory.save("Gotchas", "back again")
    memory.archive(entry.id)
    clone = merged(project, lambda m: m.move(entry.id), lambda m: m.archive(other.id))
    assert texts(clone.memory.list()) == ["back again"]


@pytest.mark.parametrize("section", ["Gotchas", "Project Context"])
def test_two_corrections_of_one_entry_are_contested(project, memory, section):
    old = memory.save(section, "original")
    clone = merged(
        project,
        *(
            lambda m, text=text: m.save(section, text, supersedes=old.id)
            for text in ("apples", "pears")
        ),
    )
    assert sorted(texts(clone.memory.conflicts())) == ["apples", "pears"]
    assert clone.memory.doctor(fix=True)["ok"]


@pytest.mark.parametrize("loser", [0, 1])
def test_two_versions_of_an_edited_line_are_contested_until_one_is_retracted(
    project, memory, loser
):
    memory.save("Gotchas", "original")
    clone = merged(
        project,
        lambda _: edit(project, "original", "apples"),
        lambda _: edit(project, "original", "pears"),
    )
    rivals = clone.memory.conflicts()
    assert sorted(texts(rivals)) == ["apples", "pears"]
    clone.memory.retract(rivals[loser].id, "no")
    assert [(entry.id, entry.status) for entry in clone.memory.list()] == [
        (rivals[1 - loser].id, "live")
    ]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [("retracted", "archived"), ("retracted", "superseded"), ("superseded", "archived")],
)
def test_the_more_final_fate_wins_even_if_it_came_first(project, memory, earlier, later):
    lines = [
        f"- text <!-- id:a1 event:{action}|2026-01-0{day}T00:00:00Z -->\n"
        for day, action in [(1, earlier), (2, later)]
    ]
    project.write("archive.md", "## Archived Gotchas\n" + "".join(lines))
    assert memory.show("a1").status == earlier


@pytest.mark.parametrize("loser", [0, 1])
def test_a_rival_keeps_its_id_when_the_other_version_is_purged(project, memory, loser):
    project.write("MEMORY.md", "## Gotchas\n- apples <!-- id:a1 -->\n- pears <!-- id:a1 -->\n")
    rivals = memory.conflicts()
    memory.purge(rivals[loser].id)
    assert [entry.id for entry in memory.list()] == [rivals[1 - loser].id]


def test_a_hand_edit_and_an_edit_by_command_are_both_kept(project, memory):
    entry = memory.save("Gotchas", "deploys are slow")
    clone = merged(
        project,
        lambda _: edit(project, "are slow", "lock the orders table"),
        lambda theirs: theirs.edit(entry.id, "deploys are quite slow"),
    )
    clone.memory.doctor(fix=True)
    both = ["deploys are quite slow", "deploys lock the orders table"]
    assert sorted(texts(clone.memory.conflicts())) == both


def test_an_edit_by_command_beats_the_old_line_without_git(project, memory):
    entry = memory.save("Gotchas", "first wording")
    old_line = project.read("MEMORY.md").partition("- first")[2].partition("\n")[0]
    memory.edit(entry.id, "second wording")
    edit(project, "- second", f"- first{old_line}\n- second")
    assert texts(memory.list()) == ["second wording"]


def test_a_pin_on_one_side_outlasts_a_hand_edit_on_the_other(project, memory):
    entry = memory.save("Gotchas", "apple")
    clone = merged(project, lambda _: edit(project, "apple", "apricot"), lambda m: m.pin(entry.id))
    for _ in range(2):
        assert [(e.text, e.pinned) for e in clone.memory.list()] == [("apricot", True)]
        assert clone.memory.doctor(fix=True)["ok"]


@pytest.mark.parametrize("layer", ["branch", "private"])
@pytest.mark.parametrize("edited", ["beneath", "above"])
def test_a_pinned_line_that_is_edited_by_hand_is_one_pinned_entry(project, memory, layer, edited):
    entry = memory.save("Gotchas", "apple")
    overrule(project, layer)
    name = memory.pin(entry.id)[0].file if edited == "above" else "MEMORY.md"
    memory.pin(entry.id)
    project.write(name, project.read(name).replace("apple", "apricot"))
    assert [(e.text, e.status, e.pinned) for e in memory.list()] == [("apricot", "live", True)]
    fold(project, layer)
    assert [(e.text, e.file, e.pinned) for e in memory.list()] == [("apricot", "MEMORY.md", True)]


@pytest.mark.parametrize("layer", ["branch", "private"])
def test_an_edit_from_above_does_not_hide_a_hand_edit_beneath(project, memory, layer):
    entry = memory.save("Gotchas", "apple")
    overrule(project, layer)
    memory.edit(entry.id, "pear")
    edit(project, "apple", "apricot")
    fold(project, layer)
    assert sorted(texts(memory.conflicts())) == ["apricot", "pear"]


@pytest.mark.parametrize("loser", [0, 1])
def test_settling_rivals_in_private_leaves_the_teams_file_alone(project, memory, loser):
    project.write("MEMORY.md", "## Gotchas\n- apples <!-- id:a1 -->\n- pears <!-- id:a1 -->\n")
    memory.list()
    overrule(project, "private")
    rivals = memory.conflicts()
    memory.retract(rivals[loser].id, "no")
    assert [(e.id, e.status) for e in memory.list()] == [(rivals[1 - loser].id, "live")]
    assert project.git("status", "--porcelain") == ""


def test_a_second_line_beneath_a_pin_does_not_take_the_pin(project, memory):
    entry = memory.save("Gotchas", "apple")
    overrule(project, "private")
    memory.pin(entry.id)
    (line,) = (line for line in project.read("MEMORY.md").splitlines() if "apple" in line)
    edit(project, line, f"{line}\n{line.replace('apple', 'pear')}")
    assert sorted((e.text, e.pinned) for e in memory.list()) == [("apple", True), ("pear", False)]
