import os

import pytest
from helpers import posix_only

from memloop import git


@posix_only
def test_no_program_from_gits_settings_is_run(repo, memory):
    script = repo.put("../spy.sh", f"#!/bin/sh\ntouch '{repo.path}/../ran'\n")
    script.chmod(0o755)
    for setting in ("diff.external", "diff.spy.textconv", "diff.spy.command", "core.fsmonitor"):
        repo.git("config", setting, str(script))
    repo.put(".gitattributes", "*.py diff=spy\n")
    repo.put("a.py", "changed\n")
    assert "+changed" in memory.patch(memory.capture("why")[0].id)
    assert not (repo.path.parent / "ran").exists()


def test_a_repository_that_git_refuses_is_named(repo):
    refused = {"GIT_TEST_ASSUME_DIFFERENT_OWNER": "1"}
    assert "safe.directory" in repo.cli("save", "Gotchas", "late_fee is slow", **refused)
    assert "safe.directory" in repo.run("doctor", **refused).stdout
    assert "safe.directory" not in repo.cli("doctor")


UNUSUAL_SETTINGS = """
    color.ui=always color.grep=always color.diff=always color.status=always submodule.recurse=true
    blame.ignoreRevsFile=missing blame.showEmail=true grep.fullName=true grep.lineNumber=true
    grep.patternType=perl log.follow=true log.showRoot=false log.decorate=full log.date=relative
    format.pretty=oneline i18n.logOutputEncoding=UTF-16 diff.noprefix=true diff.relative=true
    diff.orderFile=missing diff.renames=copies diff.suppressBlankEmpty=true diff.context=0
    status.showStash=true status.branch=true status.showUntrackedFiles=no core.abbrev=20
""".split()


@pytest.fixture
def busy(repo):
    """A branch with a commit, a stash, an edit, a rename, a new file and one that was touched."""
    for name in ("fees", "touched", "moved"):
        repo.put(f"src/{name}.py", f"def late_{name}():\n\n    return 1\n")
    repo.commit("café")
    repo.git("checkout", "-b", "work")
    repo.put("src/added.py", "")
    repo.commit()
    repo.put("a.py", "stashed\n")
    repo.git("stash")
    repo.put("src/fees.py", "def late_fees():\n\n    return 2\n")
    repo.git("mv", "src/moved.py", "src/renamed.py")
    repo.put("src/untracked.py", "late_fees()\n")
    os.utime(repo.path / "src/touched.py", (1, 1))
    return repo


def every_answer(repo):
    top, where = str(repo.path), str(repo.path / "src")
    return [
        git.files_in_head(where),
        git.project_files(where),
        git.files_naming(where, ["late_fees"]),
        git.commits(where, ["fees.py"], 5),
        git.last_changes(top, "2000-01-01"),
        git.changed_on_branch(where),
        git.renames(where),
        git.status(where),
        list(git.diff_lines(where, "HEAD", 1000)),
    ]


def test_no_setting_of_the_users_changes_an_answer(busy, monkeypatch):
    usual = every_answer(busy)
    assert all(usual)
    for setting in UNUSUAL_SETTINGS:
        busy.git("config", *setting.split("="))
    monkeypatch.setenv("GIT_ICASE_PATHSPECS", "1")
    monkeypatch.setenv("GIT_DIFF_OPTS", "-u0")
    assert every_answer(busy) == usual


def test_no_question_rewrites_gits_index(busy):
    before = (busy.path / ".git/index").read_bytes()
    every_answer(busy)
    assert (busy.path / ".git/index").read_bytes() == before


def test_a_file_that_was_only_touched_has_not_changed_on_the_branch(busy):
    changed = git.changed_on_branch(str(busy.path / "src"))
    assert changed == ["added.py", "fees.py", "moved.py", "renamed.py"]


def test_a_start_leaves_gits_index_alone(repo):
    original = (repo.path / "a.py").read_text()
    repo.put("a.py", "changed = True\n")
    repo.memory.capture("try another way", personal=True)
    os.utime(repo.put("a.py", original), (1, 1))
    before = (repo.path / ".git/index").read_bytes()
    assert "try another way" not in repo.hook("session_start").context
    assert (repo.path / ".git/index").read_bytes() == before
