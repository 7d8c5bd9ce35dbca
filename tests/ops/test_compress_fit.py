from helpers import bullets, texts


def test_fit_archives_the_least_useful_and_ends_the_warning(project, memory):
    kept = [memory.save("Gotchas", text) for text in ("pinned", "walrus")]
    kept += [memory.save(name, name) for name in ("Conventions", "Active Goals", "Project Context")]
    memory.pin(kept[0].id)
    memory.recall("walrus")
    memory.save_batch(bullets("Gotchas", [f"trap {n} " + "x" * 90 for n in range(200)]))
    assert "/compress" in project.hook("stop").message
    assert "--fit" in project.cli("compress")
    planned = memory.compress(fit=True, dry_run=True)
    assert texts(memory.compress(fit=True)) == texts(planned)
    assert planned[0].text.startswith("trap 0 ")
    assert 7000 < memory.status()["memory_chars"] <= 8000
    assert {memory.show(entry.id).status for entry in kept} == {"live"}
    assert project.hook("stop", session_id="two").message == ""
    assert memory.compress(fit=True) == []


def test_nothing_is_advised_or_moved_when_it_would_not_help(project, memory):
    memory.save("Gotchas", "a trap")
    memory.save_batch(bullets("Conventions", [f"rule {n} " + "x" * 90 for n in range(120)]))
    assert project.hook("stop").message == ""
    assert "raise trigger_chars" in project.cli("compress", "--fit")
    assert len(memory.list(limit=200)) == 121
    assert "did not fit the brief" in project.hook("session_start").message


def test_fitting_privately_does_not_archive_more_each_time(project, memory):
    memory.save_batch(bullets("Gotchas", [f"trap {n} " + "x" * 90 for n in range(120)]))
    project.commit()
    memory.init(private=True)
    assert memory.compress(fit=True)
    assert memory.compress(fit=True) == []
