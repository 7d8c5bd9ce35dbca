import pytest
from helpers import by_text, edit, fold, merged, overrule, texts

PAGE = "## Ops\n\nTo restore:\n\n1. stop the workers\n2. drop the database\n3. load the dump\n"
REWORDINGS = {
    "lead": ("To restore:", "To restore a backup:"),
    "heading": ("## Ops", "## Operations"),
    "subheading": ("## Ops\n", "## Ops\n### Staging\n"),
}


def live(memory):
    return [text for text in texts(memory.list()) if "drop" in text]


@pytest.fixture
def step(project, memory):
    project.write("MEMORY.md", PAGE)
    memory.save("Decisions", "anything")
    return by_text(memory)["drop the database"]


@pytest.mark.parametrize("part", REWORDINGS)
def test_a_retraction_holds_when_the_other_side_rewords_its_place(project, step, part):
    def reword(_):
        edit(project, *REWORDINGS[part])
        edit(project, "the dump", "the newest dump")

    clone = merged(project, reword, lambda theirs: theirs.retract(step.id, "dangerous"))
    assert "drop the database" not in clone.read("MEMORY.md")


@pytest.mark.parametrize("part", REWORDINGS)
@pytest.mark.parametrize("layer", ["branch", "private"])
def test_a_line_archived_from_above_stays_so_when_its_place_changes(project, step, layer, part):
    overrule(project, layer)
    project.memory.archive(step.id)
    edit(project, *REWORDINGS[part])
    assert live(project.memory) == []


def test_retracting_a_line_spares_the_same_words_that_stood_elsewhere(project, memory):
    project.write("MEMORY.md", "## Staging\n- drop it nightly\n\n## Demo\n- drop it nightly\n")
    memory.retract(memory.list(section="Staging")[0].id, "not any more")
    memory.doctor(fix=True)
    assert [entry.section for entry in memory.list()] == ["Demo"]


def test_a_rival_that_was_retracted_stays_so_when_its_line_comes_back(project, memory):
    page = "## Gotchas\n- apples <!-- id:a1 -->\n- pears <!-- id:a1 -->\n"
    project.write("MEMORY.md", page)
    (rival,) = (entry for entry in memory.list() if entry.id != "a1")
    memory.retract(rival.id, "no")
    project.write("MEMORY.md", page)
    assert [(entry.id, entry.status) for entry in memory.list()] == [("a1", "live")]


def test_a_retired_sentence_stays_in_the_file_for_a_step_that_is_live(project, memory, step):
    overrule(project, "private")
    memory.archive(by_text(memory)["To restore:"].id)
    memory.move(step.id)
    fold(project, "private")
    assert memory.doctor(fix=True)["ok"]
    assert memory.show(step.id).context[0] == "To restore:"
    assert sorted(text[:4] for text in texts(memory.list(section="Ops"))) == ["drop"]


def test_the_teams_retraction_does_not_reach_a_personal_line(project, memory, step):
    memory.retract(step.id, "dangerous")
    project.write("CONTEXT.md", "## Current State\n- drop the database\n")
    assert live(memory) == ["drop the database"]


def test_a_line_that_was_restored_no_longer_claims_its_words(project, memory, step):
    memory.retract(step.id, "dangerous")
    retracted = project.read("archive.md")
    memory.move(step.id)
    project.write("archive.md", retracted)  # as a merge would leave it
    edit(project, "## Ops", "## Demo\n- drop the database\n\n## Ops")
    assert len(live(memory)) == 2


@pytest.mark.parametrize(
    "page",
    [
        "## Ops\nOn production:\n- stop the workers\n- drop the database\n",
        "## Ops\nOn production:\n- drop the database\n",
        "## Production\n- drop the database\n\n## Other\n- anything\n",
    ],
    ids=["its sentence stays", "its sentence left with it", "its heading stays"],
)
def test_the_same_words_typed_later_in_another_setting_are_a_new_entry(project, memory, page):
    project.write("MEMORY.md", page)
    memory.retract(by_text(memory)["drop the database"].id, "dangerous")
    typed = "\n## Laptop\nOn your own machine:\n- drop the database\n"
    project.write("MEMORY.md", project.read("MEMORY.md") + typed)
    assert memory.doctor(fix=True)["fixed"] == []
    assert live(memory) == ["drop the database"]


def test_a_superseded_line_stays_so_although_its_correction_has_the_old_sentence(project, step):
    clone = merged(
        project,
        lambda _: project.write("MEMORY.md", PAGE.replace("To restore:", "To restore a backup:")),
        lambda theirs: theirs.save("Ops", "truncate instead", supersedes=step.id),
    )
    assert live(clone.memory) == []
