import pytest
from helpers import ids, texts


@pytest.fixture
def on_branch(project, memory):
    memory.save_batch("## Gotchas\n- wrong\n- outdated\n## Active Goals\n- ship it\n")
    memory.configure("branch_files", "on")
    project.commit()
    project.git("checkout", "-b", "side")
    return project


def state(memory):
    return sorted((e.id, e.section, e.text, e.status) for e in memory.list(status="all"))


def test_every_write_adds_one_file_and_folding_changes_no_entry(on_branch, memory):
    def found(word):
        return memory.recall(word)[0].id

    writes = [
        lambda: memory.save("Decisions", "chose A\n- over B"),
        lambda: memory.save("Gotchas", "current", supersedes=found("outdated")),
        lambda: memory.retract(found("wrong"), "it was"),
        lambda: memory.done(found("ship"), "shipped"),
        lambda: memory.move(found("wrong")),
        lambda: memory.move(found("current"), section="Decisions", scope="web"),
        lambda: memory.confirm(found("chose")),
        lambda: memory.save("Project Context", "A shop."),
        lambda: on_branch.put("a.py", "x = 1\n") and memory.capture("why"),
    ]
    for count, write in enumerate(writes, start=1):
        write()
        assert len(list(on_branch.folder.glob("pending/*.md"))) == count
        assert {line[:2] for line in on_branch.git("status", "--porcelain").splitlines()} == {"??"}
        on_branch.commit()
    assert memory.doctor()["problems"] == []
    assert (memory.show(found("current")).section, memory.show(found("wrong")).status) == (
        "Decisions",
        "live",
    )

    on_branch.git("checkout", "main")
    on_branch.git("merge", "side")
    memory.checkpoint("personal, so nothing is folded")
    before, files = state(memory), on_branch.snapshot()
    memory.compress()
    assert list(on_branch.folder.glob("pending/*.md")) == []
    assert state(memory) == before
    assert memory.doctor()["problems"] == []
    memory.undo()
    assert on_branch.snapshot() == files


def test_compress_folds_on_any_branch_and_a_backup_knows_no_branch_files(on_branch, memory):
    entry = memory.save("Gotchas", "on the side")
    assert {row["file"] for row in memory.export()["entries"]} == {"MEMORY.md"}
    memory.compress()
    assert memory.show(entry.id).file == "MEMORY.md"


def test_a_revert_takes_back_exactly_one_correction(on_branch, memory):
    before = ids(memory.list())
    memory.save("Gotchas", "current", supersedes=memory.recall("outdated")[0].id)
    on_branch.commit()
    later = memory.save("Gotchas", "later")
    on_branch.commit()
    on_branch.git("revert", "--no-edit", "HEAD^")
    assert {*ids(memory.list())} == {*before, later.id}


@pytest.mark.parametrize(("remote", "times"), [("git@example.com:shop.git", 1), ("/srv/shop", 0)])
def test_they_are_suggested_once_on_any_forge(project, memory, remote, times):
    project.commit()
    project.git("remote", "add", "origin", remote)
    notes = memory.save("Gotchas", "on main").notes
    project.git("checkout", "-b", "side")
    for section in ("Current State", "Gotchas", "Decisions"):
        notes += memory.save(section, "on a branch").notes
    assert sum("branch_files on" in note for note in notes) == times
    assert len(texts(memory.list())) == 4


@pytest.fixture
def merged_in(on_branch, memory):
    """The default branch, with one branch file that waits to be folded in."""
    memory.save("Gotchas", "from the side", scope="ops")
    on_branch.commit()
    on_branch.git("checkout", "main")
    on_branch.git("merge", "side")
    return on_branch


def test_a_personal_write_folds_nothing(merged_in, memory):
    memory.archive(memory.save("Current State", "mine").id)
    assert merged_in.git("status", "--porcelain") == ""


@pytest.mark.parametrize("verb", ["save", "compress"])
def test_a_principals_write_folds_nothing(merged_in, memory, verb):
    grants = "grants:\n  bot:\n    write: [web]\n"
    merged_in.write("schema.yaml", merged_in.read("schema.yaml") + grants)
    arguments = ["Gotchas", "from a bot", "--scope", "web"] if verb == "save" else []
    merged_in.cli(verb, *arguments, "--as", "bot")
    assert memory.recall("side")[0].file.startswith("pending/")
