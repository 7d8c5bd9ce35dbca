"""A team on a forge that has no union merge, with default settings."""

import pytest
from helpers import Project, texts


def history(project, authors, subject="Change {n}"):
    project.git("remote", "add", "origin", "git@github.com:example/kiosk.git")
    for n, author in enumerate(authors):
        options = ["-m", subject.format(n=n), "--author", f"{author} <{author}@example.com>"]
        project.git("commit", "--allow-empty", *options)


@pytest.fixture
def team(project):
    history(project, "abab")
    return project


def pending(project):
    return sorted((project.folder / "pending").glob("*.md"))


@pytest.mark.parametrize(
    ("authors", "subject", "is_on"),
    [
        ("abab", "Change {n}", True),
        ("aaaa", "Merge pull request #{n} from x", True),
        ("ab", "Change {n}", True),
        ("aaaa", "Change {n}", False),
        ("a" * 12 + "b", "Change {n}", False),
        (["a", "a", "dependabot[bot]", "dependabot[bot]"], "Change {n}", False),
    ],
)
def test_a_new_memory_has_them_where_people_work_by_pull_requests(project, authors, subject, is_on):
    history(project, authors, subject)
    said = [project.hook("session_start").message, project.cli("save", "Gotchas", "a fact")]
    assert ["branch_files off" in text for text in said] == [False, is_on]
    assert bool(pending(project)) == ("`git add`" in said[1]) == is_on


def test_a_memory_that_exists_keeps_its_setting(project, memory):
    memory.init()
    history(project, "abab")
    assert memory.save("Gotchas", "a fact").file == "MEMORY.md"


def test_a_reviewer_can_read_the_file(team, memory):
    old = memory.save("Gotchas", "Staging is wiped on Tuesdays")
    new = memory.save("Gotchas", "Staging is kept", supersedes=old.id, reason="Ops changed it")
    memory.retract(new.id, "it is <!-- gone")
    by_name = {path.stem[11:-6]: path.read_text() for path in pending(team)}
    assert by_name["corrects-staging-is-kept"].startswith(f"# This corrects {old.id}: Ops changed")
    assert by_name["retracts-staging-is-kept"].startswith(f"# This retracts {new.id}: it is &lt;")
    assert [(e.section, e.to_dict().get("context")) for e in memory.list(status="all")] == [
        ("Gotchas", None)
    ] * 2
    memory.purge(old.id)
    assert not any("tuesdays" in path.name for path in pending(team))


def test_an_uncommitted_file_is_mentioned(team, memory):
    memory.save("Gotchas", "committed")
    team.commit()
    memory.save("Gotchas", "forgotten")
    assert "Not committed yet: 1 file" in team.hook("session_start").message


def test_a_file_on_another_branch_or_in_a_stash_is_not_lost(team, memory):
    memory.save("Gotchas", "base")
    team.commit()
    team.git("checkout", "-b", "side")
    memory.save("Gotchas", "on the side")
    team.commit()
    team.git("checkout", "main")
    memory.save("Gotchas", "stashed")
    team.git("stash", "-u")
    assert "pending" not in team.hook("session_start").message


def test_when_many_have_gathered_the_warning_suggests_folding_them(team, memory):
    for n in range(30):
        memory.save("Gotchas", f"fact {n}")
    assert "one pull request that folds them" in team.hook("stop").message


def test_three_clones_never_conflict(team, memory, tmp_path):
    first, second = (memory.save("Gotchas", f"{name} holds") for name in ("alpha", "beta"))
    team.commit()
    team.git("clone", "--bare", ".", str(tmp_path / "forge"))
    forge = Project(tmp_path / "forge")
    ann, bo, cy = (forge.clone(name) for name in ("ann", "bo", "cy"))
    merger = forge.clone("merger")
    merger.put(".git/info/attributes", "* merge=text\n")

    def pull_requests(*works):
        """Open them all from one main, saving before branching, and then merge each."""
        for clone, work in works:
            clone.git("checkout", "-B", "main")
            clone.git("pull", "origin", "main")
            work(clone)
            clone.git("checkout", "-B", clone.path.name)
            clone.commit(clone.path.name)
            clone.git("push", "--force", "origin", clone.path.name)
        for clone, _ in works:
            merger.git("pull", "--no-rebase", "--no-edit", "origin", clone.path.name)
        merger.git("push", "origin", "main")
        return sorted(texts(merger.memory.list()))

    assert pull_requests(
        (ann, lambda clone: clone.memory.save("Gotchas", "gamma holds")),
        (bo, lambda clone: clone.memory.save("Gotchas", "alpha moved", supersedes=first.id)),
        (cy, lambda clone: clone.memory.retract(second.id, "it never did")),
    ) == ["alpha moved", "gamma holds"]
    assert pull_requests(
        (ann, lambda clone: clone.memory.save("Gotchas", "delta holds")),
        (cy, lambda clone: clone.git("revert", "--no-commit", "cy")),
    ) == ["alpha moved", "beta holds", "delta holds", "gamma holds"]
    assert pull_requests(
        (ann, lambda clone: clone.memory.compress()),
        (bo, lambda clone: clone.memory.save("Gotchas", "epsilon holds")),
    ) == ["alpha moved", "beta holds", "delta holds", "epsilon holds", "gamma holds"]
    assert len(pending(merger)) == 1 and merger.memory.doctor()["ok"]
