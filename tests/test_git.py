"""Sharing through real git: what it sees, merges, branches and worktrees."""

import random

import pytest
from helpers import Project, ids, texts


def merged(project, ours, theirs):
    """Do each on a branch of its own, and merge the two in a fresh clone."""
    project.commit("base")
    project.git("branch", "theirs")
    for branch, work in [("theirs", theirs), ("main", ours)]:
        project.git("checkout", branch)
        work(project.memory)
        project.commit(branch)
    clone = project.clone("clone")
    clone.git("merge", "--no-edit", "origin/theirs")
    return clone


def edit(project, old, new):
    project.write("MEMORY.md", project.read("MEMORY.md").replace(old, new))


def test_git_sees_team_files_only_after_a_team_save(project, memory):
    memory.checkpoint("personal")
    assert project.git("status", "--porcelain") == ""
    memory.save("Gotchas", "shared")
    project.commit()
    assert {line.rpartition("/")[2] for line in project.git("ls-files").split()} == {
        *(".gitattributes", ".gitignore", "MEMORY.md", "archive.md", "schema.yaml")
    }


def test_a_hand_edit_counts_as_a_save_from_the_next_hook(project):
    project.hook("session_start")
    edit(project, "## Gotchas\n", "## Gotchas\n- typed\n")
    project.prompt()
    assert "MEMORY.md" in project.git("status", "--porcelain", "-uall")


def test_private_keeps_everything_out_of_git(project, memory):
    project.cli("init", "--private")
    memory.save("Gotchas", "mine")
    assert project.git("status", "--porcelain") == ""
    project.cli("init", "--shared")
    assert "MEMORY.md" in project.git("status", "--porcelain", "-uall")


def test_a_teammates_first_memory_can_be_pulled(project, memory):
    project.commit()
    clone = project.clone("clone")
    clone.hook("session_start")
    clone.memory.save("Current State", "mine")
    memory.save("Gotchas", "theirs")
    project.commit()
    clone.git("pull")
    assert sorted(texts(clone.memory.list())) == ["mine", "theirs"]
    assert clone.git("status", "--porcelain") == ""


def test_a_branch_from_before_memloop_hides_the_personal_files_again(project, memory):
    project.commit()
    project.git("branch", "old")
    memory.save_batch("## Gotchas\n- shared\n## Current State\n- mine\n")
    project.commit()
    project.git("checkout", "old")
    project.prompt()
    assert project.git("status", "--porcelain") == ""
    project.git("checkout", "main")
    assert sorted(texts(memory.list())) == ["mine", "shared"]


@pytest.mark.parametrize("has_memory", [True, False])
def test_two_branches_that_each_save_merge_cleanly(project, memory, has_memory):
    if has_memory:
        memory.save("Decisions", "2026-01-01 | base")
    clone = merged(project, lambda m: m.save("Gotchas", "ours"), lambda m: m.save("Gotchas", "theirs"))
    assert sorted(texts(clone.memory.list(section="Gotchas"))) == ["ours", "theirs"]


def test_entries_keep_their_sections_when_a_merge_repeats_a_heading(project):
    project.write("MEMORY.md", "## Gotchas\n\n## Other\n")
    project.memory.save("Other", "base")
    clone = merged(project, *(lambda m, n=n: m.save_batch(f"## Gotchas\n- g{n}\n## Other\n- o{n}\n") for n in (1, 2)))
    assert clone.read("MEMORY.md").count("## Other") == 2
    for fix in (False, True):
        assert clone.memory.doctor(fix=fix)["ok"] == fix
        assert sorted(texts(clone.memory.list(section="Gotchas"))) == ["g1", "g2"]


def test_an_entry_moved_by_hand_belongs_to_its_new_heading(project, memory):
    entry = memory.save("Gotchas", "moved")
    project.write(
        "MEMORY.md", "## Decisions\n" + next(t for t in project.read("MEMORY.md").splitlines() if entry.id in t)
    )
    assert memory.show(entry.id).section == "Decisions"


@pytest.mark.parametrize("typed", [True, False])
def test_a_retired_entry_that_union_brings_back_stays_retired(project, memory, typed):
    memory.save("Gotchas", "last")
    if typed:
        project.write("MEMORY.md", "## Gotchas\n- last\n")
    (last,) = memory.list()
    clone = merged(project, lambda m: m.retract(last.id, "wrong"), lambda m: m.save("Gotchas", "appended"))
    assert "- last" in clone.read("MEMORY.md")
    assert texts(clone.memory.list()) == ["appended"]
    assert "duplicate id" in clone.memory.doctor()["problems"][0]
    assert clone.memory.doctor(fix=True)["ok"]
    assert "- last" not in clone.read("MEMORY.md")
    assert clone.memory.show(last.id).status == "retracted"


def test_a_restored_entry_stays_restored(project, memory):
    other, entry = memory.save("Gotchas", "other"), memory.save("Gotchas", "back again")
    memory.archive(entry.id)
    clone = merged(project, lambda m: m.move(entry.id), lambda m: m.archive(other.id))
    assert texts(clone.memory.list()) == ["back again"]


@pytest.mark.parametrize("section", ["Gotchas", "Project Context"])
def test_two_corrections_of_one_entry_are_contested(project, memory, section):
    old = memory.save(section, "original")
    clone = merged(
        project, *(lambda m, text=text: m.save(section, text, supersedes=old.id) for text in ("apples", "pears"))
    )
    assert sorted(texts(clone.memory.conflicts())) == ["apples", "pears"]
    assert clone.memory.doctor(fix=True)["ok"]


@pytest.mark.parametrize("loser", [0, 1])
def test_two_versions_of_an_edited_line_are_contested_until_one_is_retracted(project, memory, loser):
    memory.save("Gotchas", "original")
    clone = merged(project, lambda _: edit(project, "original", "apples"), lambda _: edit(project, "original", "pears"))
    rivals = clone.memory.conflicts()
    assert sorted(texts(rivals)) == ["apples", "pears"]
    clone.memory.retract(rivals[loser].id, "no")
    assert [(entry.id, entry.status) for entry in clone.memory.list()] == [(rivals[1 - loser].id, "live")]


@pytest.mark.parametrize("starts", [("first", "second"), ("same", "same")])
def test_spliced_entries_are_reported_and_repaired_from_history(project, memory, starts):
    memory.save("Gotchas", "base")
    wanted = [f"{start}\n- one\n- two\n- three\n- four\n- five\nend {n}" for n, start in enumerate(starts)]
    clone = merged(project, *(lambda m, text=text: m.save("Gotchas", text) for text in wanted))
    assert "spliced by a merge" in clone.hook("session_start").message
    assert clone.memory.doctor(fix=True)["ok"]
    assert sorted(texts(clone.memory.list())) == sorted(["base", *wanted])


def test_doctor_removes_conflict_markers_and_keeps_both_sides(project, memory):
    project.write(
        "MEMORY.md", "## Gotchas\n<<<<<<< HEAD\n- ours\n=======\n- theirs <!-- id:a1 from:b2 -->\n>>>>>>> x\n"
    )
    report = memory.doctor(fix=True)
    assert project.read("MEMORY.md") == "## Gotchas\n- ours\n- theirs <!-- id:a1 from:b2 -->\n"
    assert any("dangling link to b2" in note for note in report["notes"])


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
    if seed % 2 and not clone.doctor()["ok"]:  # only entries that share their middle lines can be torn
        clone.doctor(fix=True)
    for _ in range(2):
        assert {entry.id: (entry.section, entry.text) for entry in clone.list(status="all")} == saved
        assert {*ids(clone.list())} == set(saved) - retired
        assert clone.doctor(fix=True)["ok"]


@pytest.mark.parametrize("tracked", [True, False])
def test_removing_a_worktree_loses_nothing(project, memory, tmp_path, tracked):
    if tracked:
        memory.save("Gotchas", "base")
    project.commit()
    project.git("worktree", "add", "-b", "side", str(tmp_path / "side"))
    side = Project(tmp_path / "side")
    side.hook("session_start")
    side.memory.save_batch(
        "## Gotchas\n- from the side\n## Current State\n- side state\n## Checkpoint Log\n### side note\n"
    )
    assert "side state" in side.memory.brief()
    assert "side state" not in memory.brief()
    assert ("from the side" in memory.brief()) != tracked
    side.commit()
    project.git("worktree", "remove", str(side.path))
    project.git("checkout", "side")
    assert {"from the side", "side state", "side note"} <= {*texts(memory.list())}
    assert "side state" in memory.brief()


def test_a_subfolder_finds_the_nearest_memory(project, memory, tmp_path):
    web = Project(project.put("packages/web/a.txt", "").parent)
    web.memory.save("Gotchas", "at the top")
    web.write("MEMORY.md", "- the package's own\n")
    assert (texts(memory.list()), texts(web.memory.list())) == (["at the top"], ["the package's own"])
    project.cli("save", "Gotchas", "elsewhere", MEMLOOP_DIR=str(tmp_path / "kept"))
    assert "elsewhere" in (tmp_path / "kept" / "MEMORY.md").read_text()
