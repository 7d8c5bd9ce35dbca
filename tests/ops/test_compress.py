from helpers import ids, texts


def test_contested_entries_outlast_a_full_brief_and_compress(memory):
    pair = [memory.save("Decisions", f"API port is {port}") for port in (8080, 9090)]
    memory.save_batch("## Decisions\n" + "".join(f"- entry {n} {'x' * 99}\n" for n in range(200)))
    assert all(id in memory.brief() for id in ids(pair))
    memory.compress()
    assert {*ids(memory.conflicts())} == {*ids(pair)}


def test_compress_keeps_the_newest_and_undo_restores_the_bytes(project, memory):
    sections = ["Decisions", "Completed", "Gotchas", "Active Goals"]
    saved = memory.save_batch(
        "".join(f"## {s}\n" + "".join(f"- entry {n}\n" for n in range(25)) for s in sections)
    )
    before = project.snapshot()
    assert len(memory.compress(dry_run=True)) == 42
    assert project.snapshot() == before
    assert {entry.status for entry in memory.compress()} == {"archived"}
    assert ids(memory.list(section="Decisions")) == ids(saved[20:25])[::-1]
    assert {*ids(memory.list(status="all"))} == {*ids(saved)}
    assert memory.compress() == []
    memory.undo()
    assert project.snapshot() == before


def test_old_checkpoints_move_whole_to_the_personal_archive(project, memory):
    memory.save_batch(
        "## Checkpoint Log\n" + "".join(f"### note {n}\nbody {n}\n" for n in range(43))
    )
    assert texts(memory.compress()) == [f"note {n}\nbody {n}" for n in range(3)]
    assert "body 0" in project.read("CONTEXT.md").partition("## Archive")[2]
    assert "body" not in project.read("archive.md")
    memory.checkpoint("long", "line\n" * 395)
    memory.compress()
    assert len(memory.list(section="Checkpoint Log")) == 2
