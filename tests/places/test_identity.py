import os
import shutil
from pathlib import Path

import pytest
from helpers import Project, texts
from transcripts import Transcript, found, home_holds

from memloop.places.identity import normal_remote

SHOP = "https://git.example.com/team/shop.git"


def moved(project, name):
    return Project(project.path.rename(project.path.parent / name))


def cloned(project, name, remote, *options):
    clone = project.clone(name, *options)
    clone.git("remote", "set-url", "origin", remote)
    return clone


@pytest.fixture
def worked(repo):
    Transcript(repo, "first").work("scanner").stop()
    return repo


@pytest.mark.parametrize(
    "url", ["git@git.example.com:team/shop", "ssh://me:pw@Git.example.com:22/team/Shop.git/"]
)
def test_a_remote_is_the_same_however_it_is_spelt(url):
    assert normal_remote(url) == normal_remote(SHOP)


def test_history_follows_a_move(worked):
    assert "scanner" in moved(worked, "elsewhere").memory.brief()


def test_history_stays_off_after_a_move_even_with_no_memory(repo):
    repo.memory.configure("history", "off")
    assert not moved(repo, "elsewhere").memory.settings()["history"]


def test_the_spare_copy_follows_a_move(repo):
    repo.memory.checkpoint("only mine")
    there = moved(repo, "elsewhere")
    there.git("clean", "-fdx")
    there.memory.doctor(fix=True)
    assert texts(there.memory.list()) == ["only mine"]


def test_another_repository_at_the_same_path_gets_nothing(worked):
    worked.memory.checkpoint("only mine")
    moved(worked, "elsewhere")
    other = Project.create(worked.path)
    other.commit("another beginning")
    start = other.hook("session_start")
    assert "scanner" not in start.context
    assert "restores" not in start.message
    assert other.memory.history_import()["added"] == 0


def test_history_follows_a_remote_that_is_added_and_then_renamed(worked):
    worked.git("remote", "add", "origin", SHOP)
    assert found(worked.memory) == ["first"]
    worked.git("remote", "set-url", "origin", "git@git.example.com:team/store.git")
    assert found(worked.memory) == ["first"]
    assert found(cloned(worked, "second", "https://git.example.com/team/store").memory) == ["first"]


@pytest.mark.parametrize("options", [(), ("--depth=1",)])
def test_a_second_clone_has_the_same_history(repo, options):
    repo.git("remote", "add", "origin", SHOP)
    Transcript(repo, "first").work("scanner").stop()
    assert "scanner" in cloned(repo, "second", SHOP, *options).memory.brief()


def test_a_clone_of_a_local_checkout_has_its_history(worked):
    assert found(worked.clone("second").memory) == ["first"]


def test_projects_from_one_template_part_when_they_get_their_own_remotes(repo):
    one, other = cloned(repo, "one", SHOP), cloned(repo, "other", SHOP)
    other.hook("session_start")
    Transcript(one, "first").work("scanner").stop()
    one.git("remote", "set-url", "origin", "https://git.example.com/team/one.git")
    assert found(one.memory) == ["first"]
    other.git("remote", "set-url", "origin", "https://git.example.com/team/other.git")
    assert found(other.memory) == []
    assert found(cloned(repo, "third", SHOP).memory) == []


def test_a_copy_of_the_folder_is_not_offered_the_originals_personal_notes(repo):
    repo.memory.checkpoint("only mine")
    copy = Project(Path(shutil.copytree(repo.path, repo.path.parent / "copy")))
    shutil.rmtree(copy.folder)
    assert "restores" not in copy.hook("session_start").message


def test_two_machines_share_a_synced_home_and_never_write_the_same_file(
    repo, tmp_path, monkeypatch
):
    machines = {name: cloned(repo, name, SHOP) for name in ("desk", "laptop")}
    written = []
    for name, project in machines.items():
        monkeypatch.setenv("MEMLOOP_HOME", str(tmp_path / f"{name}-home"))
        Transcript(project, name).work(name).stop()
        project.memory.checkpoint(f"on the {name}")
        assert found(project.memory) == [name]
        files = Project(tmp_path).snapshot(f"{name}-home")
        written.append({path.relative_to(tmp_path / f"{name}-home"): files[path] for path in files})
    clashes = [path for path, data in written[0].items() if written[1].get(path, data) != data]
    assert clashes == []
    shutil.copytree(tmp_path / "desk-home", os.environ["MEMLOOP_HOME"], dirs_exist_ok=True)
    assert sorted(found(machines["laptop"].memory)) == ["desk", "laptop"]
    machines["laptop"].memory.history_forget("desk")
    assert home_holds("rewrite the desk") == []


def test_once_remembered_it_needs_no_git(worked, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert "scanner" in moved(worked, "elsewhere").hook("session_start").context


@pytest.mark.parametrize("order", [("ferry", "bakery"), ("bakery", "ferry")])
def test_clones_of_one_starter_each_keep_their_own_sessions(repo, order):
    apps = {name: cloned(repo, name, SHOP) for name in ("ferry", "bakery")}
    for name, app in apps.items():
        Transcript(app, name).work(name).stop()
    for name in order:
        apps[name].git("remote", "set-url", "origin", f"https://git.example.com/me/{name}.git")
        assert found(apps[name].memory) == [name]
    assert [found(app.memory) for app in apps.values()] == [["ferry"], ["bakery"]]


def test_a_copy_with_a_new_remote_stops_sharing(worked):
    worked.git("remote", "add", "origin", SHOP)
    assert found(worked.memory) == ["first"]
    copy = Project(Path(shutil.copytree(worked.path, worked.path.parent / "copy")))
    copy.git("remote", "set-url", "origin", "https://git.example.com/me/other.git")
    Transcript(copy, "second").work("printer").stop()
    assert (found(worked.memory), found(copy.memory)) == (["first"], ["second"])


def test_two_clones_meet_again_once_both_follow_a_rename(repo):
    clones = [cloned(repo, name, SHOP) for name in ("one", "two")]
    for clone in clones:
        Transcript(clone, clone.path.name).work("scanner").stop()
    clones[0].memory.configure("nudge_every", 3)
    for clone in clones:
        clone.git("remote", "set-url", "origin", "https://git.example.com/team/store.git")
        assert clone.memory.settings()["nudge_every"] == 3
    assert sorted(found(clones[0].memory)) == ["one", "two"]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (SHOP, "work:team/shop"),
        (SHOP, "shorthand:shop"),
        ("https://me@dev.azure.com/me/sales/_git/shop", "git@ssh.dev.azure.com:v3/me/sales/shop"),
        ("https://me.visualstudio.com/sales/_git/shop", "git@ssh.dev.azure.com:v3/me/sales/shop"),
    ],
)
def test_another_spelling_of_the_remote_is_the_same_project(repo, one, other):
    repo.git("config", "--global", "url.https://git.example.com/team/.insteadOf", "shorthand:")
    Transcript(cloned(repo, "one", one), "first").work("scanner").stop()
    assert found(cloned(repo, "other", other).memory) == ["first"]


def test_checkouts_that_are_each_others_remotes_are_one_project(worked):
    second = worked.clone("second")
    worked.git("remote", "add", "origin", str(second.path))
    assert found(worked.memory) == found(second.memory) == ["first"]
