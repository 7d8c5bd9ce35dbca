import os
import shutil

import pytest
from helpers import MEMLOOP, Project, texts, unavailable
from transcripts import Transcript


@pytest.mark.parametrize("tracked", [True, False])
def test_removing_a_worktree_loses_nothing(project, memory, tmp_path, tracked):
    if tracked:
        memory.save("Gotchas", "base")
    project.commit()
    project.git("worktree", "add", "-b", "side", str(tmp_path / "side"))
    side = Project(tmp_path / "side")
    side.hook("session_start")
    side.memory.save_batch(
        "## Gotchas\n- from the side\n## Current State\n- side state\n## Checkpoint Log\n"
        "### side note\n"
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
    assert (texts(memory.list()), texts(web.memory.list())) == (
        ["at the top"],
        ["at the top", "the package's own"],
    )
    project.cli("save", "Gotchas", "elsewhere", MEMLOOP_DIR=str(tmp_path / "kept"))
    assert "elsewhere" in (tmp_path / "kept" / "MEMORY.md").read_text()


@pytest.mark.parametrize("bare", [".bare", ".git"])
@pytest.mark.parametrize("made_by", ["0.1", "now"])
def test_in_a_bare_clone_the_teams_entries_can_be_committed(project, tmp_path, bare, made_by):
    project.commit()
    project.git("clone", "--bare", ".", str(tmp_path / "shop" / bare))
    Project(tmp_path / "shop" / bare).git("worktree", "add", str(tmp_path / "shop/main"), "main")
    tree = Project(tmp_path / "shop/main")
    if made_by == "0.1":
        lasting = Project(tmp_path / ("shop/.bare/memloop" if bare == ".bare" else "shop"))
        lasting.write("MEMORY.md", "## Gotchas\n- earlier\n")
    tree.memory.save_batch("## Gotchas\n- shared\n## Current State\n- mine\n")
    tree.commit()
    committed = tree.git("show")
    assert ("shared" in committed, "mine" in committed) == (True, False)
    assert ("earlier" in committed) == (made_by == "0.1")
    assert "mine" in tree.memory.brief()


def test_a_submodule_shares_the_outer_memory_unless_it_has_its_own(project, memory, tmp_path):
    library = Project.create(tmp_path / "library")
    library.commit()
    project.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "lib")
    inner = Project(project.path / "lib")
    memory.save("Gotchas", "outer")
    inner.memory.save("Gotchas", "from inside")
    assert len(memory.list()) == 2
    inner.write("MEMORY.md", "- its own\n")
    session = {"CLAUDE_PROJECT_DIR": str(project.path)}
    assert "its own" in inner.hook("session_start", env=session).context


def test_a_first_save_in_a_nested_repository_says_where_it_went(project):
    nested = Project.create(project.path / "vendor/tool")
    assert "apart from the outer repository's" in nested.cli("save", "Gotchas", "x")


def test_a_reftable_repository_has_its_branch(tmp_path, monkeypatch):
    if folder := os.environ.get("NEW_GIT"):
        monkeypatch.setenv("PATH", folder, prepend=os.pathsep)
    project = Project(tmp_path)
    if not project.try_git("init", "--ref-format=reftable", "--initial-branch=fees"):
        unavailable("needs git 2.45 or later, on PATH or in the folder that NEW_GIT names")
    project.put("a.py", "x = 1\n")
    assert project.json("capture", "why")["branch"] == "fees"


def test_an_empty_git_folder_is_not_a_repository(project, memory):
    memory.save("Gotchas", "from the root")
    (project.path / "sub/.git").mkdir(parents=True)
    assert "from the root" in Project(project.path / "sub").memory.brief()


def test_a_jujutsu_repository_has_its_memory_at_the_root(tmp_path):
    for folder in ("pure/.jj/repo", "pure/sub"):
        (tmp_path / folder).mkdir(parents=True)
    Project(tmp_path / "pure/sub").memory.save("Gotchas", "from below")
    assert "from below" in Project(tmp_path / "pure").read("MEMORY.md")


def confined(*writable):
    if not shutil.which("bwrap"):
        unavailable("a sandbox needs bubblewrap")
    binds = [word for place in writable for word in ("--bind", place, place)]
    return {"program": ["bwrap", "--ro-bind", "/", "/", "--dev", "/dev", *binds, *MEMLOOP]}


@pytest.mark.parametrize("is_committed", [True, False])
def test_a_worktree_corrects_without_touching_the_main_checkout(repo, is_committed):
    old = repo.memory.save_batch("## Gotchas\n- old trap\n## Current State\n- old state\n")
    if is_committed:
        repo.commit()
    work, box = sandboxed_worktree(repo)
    main_files = repo.snapshot()
    for entry, text in zip(old, ["new trap", "new state"]):
        work.cli("save", entry.section, text, "--supersedes", entry.id, **box)
    brief = work.hook("session_start").context
    work.hook("stop")
    assert [text in brief for text in ("new trap", "new state", "old ")] == [True, True, False]
    assert repo.snapshot() == main_files
    assert ("new trap" in work.git("diff")) == is_committed


def test_what_a_worktree_held_arrives_with_the_next_write_outside(repo):
    repo.memory.save("Gotchas", "old trap")
    work, box = sandboxed_worktree(repo)
    work.cli("save", "-", stdin="## Gotchas\n- new trap\n## Current State\n- new state\n", **box)
    work.put("a.py", "changed = True\n")
    record = work.json("capture", "why it changed", **box)
    repo.git("worktree", "remove", "--force", "../work")
    repo.memory.save("Gotchas", "from outside")
    assert "new state" in repo.read("CONTEXT.md")
    assert "new trap" in repo.read("MEMORY.md")
    assert "changed = True" in repo.memory.patch(record["id"])
    assert not list(repo.path.glob(".git/memloop-held/*.md"))
    assert repo.memory.doctor()["problems"] == []


def test_a_held_write_can_be_undone(repo):
    repo.memory.init()
    work, box = sandboxed_worktree(repo)
    work.cli("checkpoint", "taken back", **box)
    work.cli("undo", **box)
    assert repo.memory.recall("taken back") == []


def sandboxed_worktree(repo):
    repo.git("worktree", "add", "../work")
    work = Project(repo.path.parent / "work")
    return work, confined(work.path, repo.path / ".git")


def test_a_subfolder_gets_a_memory_of_its_own_and_the_rest_names_the_setting(project, memory):
    outer = memory.save("Gotchas", "from the root")
    inner = Project(project.put("pkg/src/a.txt", "").parent)
    box = confined(project.path / "pkg")
    for refused in (["retract", outer.id, "no"], ["save", "Gotchas", "mine", "--user"]):
        assert "sandbox.filesystem.allowWrite" in inner.refused(*refused, **box)
    assert "a memory of its own" in inner.cli("save", "Gotchas", "from the package", **box)
    assert "sandbox.filesystem.allowWrite" in inner.refused("retract", outer.id, "no", **box)
    assert inner.cli("brief", **box).count("from the") == 2
    assert texts(memory.recall("package")) == ["from the package"]


def test_reading_needs_nothing_writable(project, memory):
    memory.save("Gotchas", "the scanner is slow")
    Transcript(project, "earlier").work("scanner").stop()
    project.write("MEMORY.md", project.read("MEMORY.md") + "- the scanner was typed\n")
    for command in (["recall", "scanner"], ["brief"], ["list"]):
        assert "was typed" in project.cli(*command, **confined())
    assert "earlier" in project.cli("history", "search", "scanner", **confined())
    assert "earlier" in project.cli("history", "show", "earlier", **confined())
    assert os.fspath(project.folder) in project.cli("status", **confined())


def test_a_sparse_checkout_never_writes_over_the_teams_files(project):
    project.memory.save("Gotchas", "scanners send a trailing CR")
    project.commit()
    sparse = project.clone("sparse", "--sparse")
    assert "sparse-checkout add" in sparse.hook("session_start").message
    assert "sparse-checkout add" in sparse.refused("save", "Gotchas", "printers jam")
    sparse.memory.save("Conventions", "be brief", personal=True)
    sparse.git("sparse-checkout", "disable")
    assert sparse.git("status", "--porcelain") == ""
    assert len(sparse.memory.list()) == 2


def test_a_worktree_shares_with_a_checkout_whose_git_folder_is_elsewhere(repo, tmp_path):
    repo.git("init", "--separate-git-dir", str(tmp_path / "elsewhere"))
    repo.memory.save("Conventions", "be brief", personal=True)
    repo.git("worktree", "add", "--detach", "../work")
    assert "be brief" in Project(tmp_path / "work").memory.brief()
