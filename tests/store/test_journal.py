from memloop.store import journal


def test_the_journal_is_bounded(project, memory, monkeypatch):
    monkeypatch.setattr(journal, "MAX_RECORDS", 3)
    for n in range(6):
        memory.checkpoint(f"note {n}")
    assert len(list((project.folder / ".local" / "journal").iterdir())) == 3
