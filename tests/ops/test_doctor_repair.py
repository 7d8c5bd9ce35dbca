import random

import pytest
from helpers import bullets, edit, ids, merged, texts


def test_doctor_removes_conflict_markers_and_keeps_both_sides(project, memory):
    project.write(
        "MEMORY.md",
        "## Gotchas\n<<<<<<< HEAD\n- ours\n=======\n- theirs <!-- id:a1 from:b2 -->\n>>>>>>> x\n",
    )
    memory.doctor(fix=True)
    assert project.read("MEMORY.md") == "## Gotchas\n- ours\n- theirs <!-- id:a1 from:b2 -->\n"


@pytest.mark.parametrize("seed", range(16))
def test_after_any_merge_nothing_is_lost_and_nothing_revived(project, memory, seed):
    chance, saved, retired = random.Random(seed), {}, set()

    def work(memory):
        for _ in range(6):
            section = chance.choice(["Gotchas", "Decisions", "Completed"])
            text = f"note {len(saved)}" + chance.choice(
                ["", "\n- shared line", "\n- a\n- b\n- c\n- d\n- e"][: 2 + seed % 2]
            )
            live, action = ids(memory.list()), chance.randrange(6)
            target = [chance.choice(live)] if live else []
            if action == 0 and live:
                memory.retract(*target, "why")
            elif action == 1:
                memory.compress()
            elif action == 2 and live:
                memory.confirm(target)
            else:
                entry = memory.save(section, text, supersedes=target * (action == 3))
                saved[entry.id] = (section, entry.text)
        retired.update({*ids(memory.list(status="all"))} - {*ids(memory.list())})

    memory.configure("keep_recent_decisions", 1)
    work(memory)
    clone = merged(project, work, work).memory
    if (
        seed % 2 and not clone.doctor()["ok"]
    ):  # only entries that share their middle lines can be torn
        clone.doctor(fix=True)
    for _ in range(2):
        assert {
            entry.id: (entry.section, entry.text) for entry in clone.list(status="all")
        } == saved
        assert {*ids(clone.list())} == set(saved) - retired
        assert clone.doctor(fix=True)["ok"]


@pytest.mark.parametrize("verb", ["correct", "done", "merge"])
def test_after_a_revert_the_old_entry_is_restored(project, memory, verb):
    old, other, last = memory.save_batch("## Active Goals\n- old\n- other\n## Gotchas\n- last\n")
    memory.archive(memory.save("Completed", "older").id)
    memory.archive(memory.save("Active Goals", "oldest").id)
    project.commit()
    {
        "correct": lambda: memory.save("Decisions", "new", supersedes=old.id),
        "done": lambda: memory.done(old.id),
        "merge": lambda: memory.merge([old.id, other.id], "new"),
    }[verb]()
    project.commit()
    memory.archive(memory.move(last.id, section="Active Goals").id)
    project.commit()
    project.git("revert", "--no-edit", "HEAD^")
    assert memory.show(old.id).status == "live"


def test_a_purged_correction_does_not_bring_the_old_entry_back(memory):
    old = memory.save("Gotchas", "old")
    memory.purge(memory.save("Gotchas", "new", supersedes=old.id).id)
    assert memory.doctor(fix=True)["fixed"] == []
    assert memory.list() == []


def test_an_edit_on_one_side_does_not_revive_what_the_other_retracted(project, memory):
    entry = memory.save("Gotchas", "original")
    clone = merged(
        project, lambda _: edit(project, "original", "edited"), lambda m: m.retract(entry.id, "no")
    )
    assert clone.memory.doctor(fix=True)["ok"]
    assert {e.status for e in clone.memory.list(status="all")} == {"retracted"}
    assert "edited" in texts(clone.memory.list(status="all"))


def test_a_large_section_that_a_merge_repeated_is_written_once(project, memory):
    def section(name, numbers):
        stamp = f"at:2026-01-01T00:00:00Z in:{name}"
        return bullets(name, [f"note n{n} <!-- id:e{n} {stamp} -->" for n in numbers])

    gotchas, decisions = section("Gotchas", range(200)), section("Decisions", range(200, 450))
    project.write("MEMORY.md", f"{gotchas}\n{decisions}")
    memory.list()
    project.write("MEMORY.md", f"{gotchas}\n{decisions}\n{gotchas}")
    assert memory.doctor(fix=True)["ok"]
    assert project.read("MEMORY.md").count("<!-- id:") == len(memory.list()) == 450
