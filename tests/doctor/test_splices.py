import pytest
from helpers import texts

BLOCK = "\n```sh\nmake clean\nmake test\n```"
OURS, THEIRS = f"flaky linker{BLOCK}", f"stale cache{BLOCK}"


@pytest.fixture
def diverged(project, memory):
    memory.save("Gotchas", "seed")
    project.commit()
    project.git("checkout", "-b", "side")
    memory.save("Gotchas", THEIRS)
    project.commit()
    project.git("checkout", "main")
    memory.save("Gotchas", OURS)
    project.commit()
    return project


@pytest.mark.parametrize("style", ["merge", "diff3", "zdiff3"])
def test_an_unfinished_merge_is_mended_from_both_sides(diverged, style):
    diverged.put(".git/info/attributes", "*.md merge=text\n")
    assert not diverged.try_git("-c", f"merge.conflictStyle={style}", "merge", "side")
    for path in diverged.folder.glob(".local/journal/*"):
        path.unlink()
    assert diverged.memory.doctor(fix=True)["ok"]
    assert sorted(texts(diverged.memory.list())) == [OURS, "seed", THEIRS]


def test_what_cannot_be_mended_is_left_and_named(diverged):
    diverged.git("merge", "--squash", "side")
    diverged.commit()
    diverged.git("branch", "-D", "side")
    clone = diverged.clone("clone")
    before = clone.read("MEMORY.md")
    (problem,) = clone.memory.doctor(fix=True)["problems"]
    assert "no whole copy is here" in problem
    assert clone.read("MEMORY.md") == before
    assert diverged.memory.doctor(fix=True)["ok"]


def test_a_line_typed_into_a_splice_stays(diverged):
    diverged.git("merge", "side")
    typed = diverged.read("MEMORY.md").replace("  make test\n", "  make test\n  make typed\n")
    diverged.write("MEMORY.md", typed)
    diverged.memory.doctor(fix=True)
    assert "make typed" in diverged.read("MEMORY.md")
    assert all(text in "\n".join(texts(diverged.memory.list())) for text in (OURS, THEIRS))


def test_a_piece_cannot_be_moved_before_it_is_mended(diverged):
    diverged.git("merge", "side")
    piece = diverged.memory.recall("linker")[0]
    assert "doctor --fix` first" in diverged.refused("archive", piece.id)
