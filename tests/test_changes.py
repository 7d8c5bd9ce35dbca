import gzip
import time

import pytest
from helpers import Project, ids, posix_only, texts

from memloop.changes.heuristics import describe
from memloop.changes.snapshot import FileChange


@pytest.fixture
def repo(project):
    for name in ("a.py", "b.py", "c.py", "d.py"):
        project.put(name, f"def {name[0]}():\n    return '{name}'\n")
    project.commit()
    return project


def test_staged_unstaged_and_untracked_changes_are_one_record(repo):
    repo.put("a.py", "def a():\n    return 2\n")
    repo.git("add", "a.py")
    (repo.path / "b.py").unlink()
    (repo.path / "c.py").rename(repo.path / "e e.py")
    repo.put("auth/расписание.py", "x = 1")
    before = repo.snapshot(".git")
    record = repo.json("capture", "fix the | schedule", "--test", "a; b", "--tag", "t", "--open", "cover it")
    lists = {kind: record[kind] for kind in ("added", "modified", "removed", "renamed", "risks", "tests")}
    assert lists == {
        "added": ["auth/расписание.py"], "modified": ["a.py"], "removed": ["b.py"], "renamed": ["c.py → e e.py"],
        "risks": ["auth"], "tests": ["a; b"],
    }  # fmt: skip
    assert (record["type"], record["reason"], record["branch"]) == ("fix", "fix the | schedule", "main")
    assert repo.cli("show", record["id"], "--file", "распис").count("diff --git") == 1
    for command in (["changes"], ["changes", "pr"], ["stale"], ["doctor"], ["done", record["goals"][0]["id"]]):
        repo.cli(*command)
    assert repo.snapshot(".git") == before
    clone = repo.clone("clone")
    clone.git("apply", str(repo.put("../change.patch", repo.memory.patch(record["id"]))))
    assert (clone.path / "auth/расписание.py").read_text() == "x = 1"
    repo.git("add", "-A")
    assert "not recorded twice" in repo.cli("capture", "another reason")
    assert texts(repo.memory.changes()) == [record["text"]]


@pytest.mark.parametrize("place", ["no commits", "clone", "detached", "worktree", "subfolder"])
def test_capture_works_in_any_checkout(project, tmp_path, place):
    if place != "no commits":
        project.commit()
    if place == "detached":
        project.git("checkout", "--detach")
    if place == "worktree":
        project.git("worktree", "add", str(tmp_path / "side"))
    where = (
        project.clone("clone") if place == "clone" else Project(tmp_path / "side") if place == "worktree" else project
    )
    where.put("src/staged.py", "one\n")
    where.git("add", "src")
    where.put("src/new.py", "two\n")
    record = where.json("capture", "-C", "src" if place == "subfolder" else ".")
    assert record["added"] == ["src/new.py", "src/staged.py"]
    assert where.cli("show", record["id"], "--patch").count("\n+t") == 1


def test_a_patch_has_no_secrets_binaries_or_memory_and_is_capped(repo, memory):
    repo.put("deploy.pem", "tracked key\n")
    repo.commit()
    memory.save("Gotchas", "in the memory")
    for name, content in {
        ".env": "hidden", "web/.env.local": "hidden", "deploy.pem": "hidden", "logo.png": b"\0hidden",
        "a.py": "API_TOKEN=hidden123\n", "b.py": "long line\n" * 90_000, "new.txt": "y" * 900_000,
    }.items():  # fmt: skip
        repo.put(name, content)
    memory.capture("why")
    (stored,) = repo.folder.glob(".local/patches/*.gz")
    patch = gzip.decompress(stored.read_bytes()).decode()
    assert not any(text in patch for text in ("hidden", "tracked key", "in the memory"))
    assert patch.count("truncated") == 2
    assert len(patch) < 2 * 256 * 1024 + 1000


def test_five_thousand_files_make_a_bounded_record(repo, memory):
    for n in range(5000):
        repo.put(f"gen/f{n}.txt", f"{n} " * 400)
    (record,) = memory.capture("generated")
    assert len(record.text) < 3000
    assert "4,900 more" in record.text
    assert len(memory.patch(record.id)) <= 4 * 2**20
    assert len(memory.brief()) < 2500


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


@pytest.mark.parametrize(
    ("path", "type", "risks"),
    [
        ("hashtag.py", "feature", []),
        ("src/authors.py", "feature", []),
        ("requirements.txt", "chore", ["dependencies"]),
        ("a_test.go", "test", []),
        ("poetry.lock", "chore", ["dependencies"]),
        ("docs/auth.md", "docs", []),
        ("src/api/PaymentForm.tsx", "feature", ["payments", "API"]),
    ],
)
def test_type_and_risks_come_from_whole_words(path, type, risks):
    change = describe([FileChange("added", path)], "", "")
    assert (change.type, change.lists["risks"]) == (type, risks)


def test_automatic_records_stay_personal_until_given_a_reason(repo, memory):
    repo.hook("session_start")
    repo.put("a.py", "first edit\n")
    repo.touch("a.py", "Edit")
    deadline = time.monotonic() + 60
    while not memory.changes() and time.monotonic() < deadline:
        time.sleep(0.1)
    repo.put("b.py", "last edit of the burst\n")
    repo.touch("b.py", "Write")
    assert [entry.to_dict()["files"] for entry in memory.changes()] == [["a.py"]]
    repo.hook("stop")
    while "b.py" not in memory.changes()[0].text and time.monotonic() < deadline:
        time.sleep(0.1)
    (automatic,) = memory.changes()
    assert "last edit" in memory.patch(automatic.id)
    assert ".claude" not in repo.git("status", "--porcelain")
    repo.commit()
    (described,) = memory.capture("the reason, given late")
    assert (described.id, described.file) == (automatic.id, "changes.md")
    repo.put("c.py", "later\n")
    repo.cli("job", "capture", repo.path)
    assert texts(memory.changes(file="b.py")) == [described.text]
    assert len(memory.changes()) == 2


def test_capture_can_be_switched_off_and_needs_a_repository(repo, memory, tmp_path):
    memory.configure("auto_capture", "off")
    repo.put("a.py", "edit\n")
    repo.touch("a.py", "Edit")
    repo.hook("stop")
    assert memory.changes() == []
    plain = Project(tmp_path / "plain")
    plain.write("MEMORY.md", "")
    assert "not a git repository" in plain.refused("capture")
    assert plain.touch("a.py", "Edit").data == {}


def test_a_teammate_is_told_why_there_is_no_patch_until_it_is_shared(repo, memory):
    repo.put("a.py", "edit\n")
    (record,) = memory.capture("why")
    repo.commit()
    clone = repo.clone("clone")
    assert "share_patches" in clone.refused("show", record.id, "--patch")
    memory.configure("share_patches", "on")
    repo.commit()
    clone.git("pull")
    assert "+edit" in clone.memory.patch(record.id)


def test_a_branch_is_summed_up_and_old_changes_are_archived_whole(repo, memory):
    memory.save("Decisions", "made on main")
    repo.git("checkout", "-b", "fees")
    memory.save("Decisions", "made on the branch")
    records = []
    for name, reason in [("billing.py", "add late fees"), ("a.py", "fix rounding")]:
        repo.put(name, "the diff itself\n")
        records += memory.capture(reason, tests=["pytest -k fees"])
        repo.commit()
    summary = memory.pull_request()
    assert all(
        text in summary
        for text in ["## Features", "## Fixes", "`billing.py`", "payments", "pytest -k", "on the branch"]
    )
    assert "on main" not in summary
    assert "Active files: a.py, billing.py" in memory.brief()
    assert "diff itself" not in memory.brief()
    assert ids(memory.changes(type="fix", branch="fees", author="test")) == [records[1].id]
    memory.configure("keep_recent_changes", 1)
    assert memory.compress() == []
    memory.configure("max_change_days", 0)
    assert texts(memory.compress()) == [records[0].text]
    assert "diff itself" in memory.patch(memory.recall("late fees")[0].id)


def test_discarded_work_is_not_given_another_commits_reason(repo, memory):
    repo.put("a.py", "discarded\n")
    memory.init()
    repo.cli("job", "capture", repo.path)
    repo.git("checkout", ".")
    repo.put("b.py", "committed by hand\n")
    repo.commit()
    assert memory.capture("about b") == []


def test_the_summary_names_the_function_that_changed(repo, memory):
    code = "def first():\n    a = 1\n    b = 2\n    c = 3\n\ndef second():\n    return 1\n"
    repo.put("a.py", code)
    repo.commit()
    repo.put("a.py", code.replace("return 1", "return 2"))
    assert memory.capture("why")[0].to_dict()["summary"] == "update a.py, touching second"
