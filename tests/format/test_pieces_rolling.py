from helpers import bullets


def test_a_rolled_archive_reads_the_same_and_a_correction_leaves_it_alone(project, memory):
    saved = [f"saved {n} {'x' * 300} <!-- id:a{n} at:2026-01-01T00:00:00Z -->" for n in range(400)]
    typed = [f"typed {n} {'y' * 300}" for n in range(400)]
    batch = "## Archive batch — 2026-02-01\n#" + bullets("Decisions", typed)
    entry = memory.save("Gotchas", "wrong")
    project.write("archive.md", bullets("Archived Gotchas", saved) + batch)

    def entries():
        return sorted(
            (e.id, e.section, e.text, e.status, e.date) for e in memory.list(status="all")
        )

    before = entries()
    assert "into 3 files" in memory.compress().notes[-1]
    assert entries() == before
    assert "format: 2" in project.read("schema.yaml")

    parts = project.snapshot(".claude/memory/archive")
    memory.retract(entry.id, "it was")
    assert project.snapshot(".claude/memory/archive") == parts
    assert memory.move("a7").status == "live"
    assert memory.doctor()["problems"] == []


def test_one_undo_takes_back_a_compress_that_also_rolled(project, memory):
    expired = memory.save("Gotchas", "the freeze", expires="2020-01-01")
    project.write(
        "archive.md", bullets("Archived Gotchas", [f"{n} {'x' * 300}" for n in range(400)])
    )
    before = [project.read(name) for name in ("MEMORY.md", "archive.md", "schema.yaml")]
    assert "Rolled" in memory.compress().notes[-1]
    assert memory.undo()["ids"] == [expired.id]
    assert [project.read(name) for name in ("MEMORY.md", "archive.md", "schema.yaml")] == before
    assert not project.snapshot(".claude/memory/archive")
