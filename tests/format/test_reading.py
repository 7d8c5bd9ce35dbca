from helpers import merged, texts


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


def test_entries_keep_their_sections_when_a_merge_repeats_a_heading(project):
    project.write("MEMORY.md", "## Gotchas\n\n## Other\n")
    project.memory.save("Other", "base")
    clone = merged(
        project,
        *(lambda m, n=n: m.save_batch(f"## Gotchas\n- g{n}\n## Other\n- o{n}\n") for n in (1, 2)),
    )
    assert clone.read("MEMORY.md").count("## Other") == 2
    for fix in (False, True):
        assert clone.memory.doctor(fix=fix)["ok"] == fix
        assert sorted(texts(clone.memory.list(section="Gotchas"))) == ["g1", "g2"]


def test_an_entry_moved_by_hand_belongs_to_its_new_heading(project, memory):
    entry = memory.save("Gotchas", "moved")
    project.write(
        "MEMORY.md",
        "## Decisions\n" + next(t for t in project.read("MEMORY.md").splitlines() if entry.id in t),
    )
    assert memory.show(entry.id).section == "Decisions"
