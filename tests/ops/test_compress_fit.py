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


def test_the_largest_section_gives_first_and_the_recent_decisions_stay(project, memory):
    memory.configure("trigger_chars", 2000)
    for section, count in [("Decisions", 5), ("Notes", 10), ("Gotchas", 80)]:
        lines = "".join(f"- {section}{n} has a story of forty letters\n" for n in range(count))
        with (project.folder / "MEMORY.md").open("a") as file:
            file.write(f"\n## {section}\n{lines}")
    assert {entry.section for entry in memory.compress(fit=True)} == {"Gotchas"}


def test_the_size_warning_comes_again_only_after_growth(project, memory):
    memory.configure("trigger_chars", 100)
    memory.save("Gotchas", "long " * 40)
    warned = [bool(project.hook("stop", session_id=name).message) for name in "ab"]
    memory.save("Gotchas", "one more")
    assert [*warned, bool(project.hook("stop", session_id="c").message)] == [True, False, True]
