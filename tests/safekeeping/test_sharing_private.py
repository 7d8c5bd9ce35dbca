import pytest
from helpers import Project, overrule, texts

OLD_RULES = "# memloop: private\n*\n"


@pytest.fixture
def mine(project):
    project.commit()
    return project.clone("mine")


@pytest.fixture(params=["0.1", "init", "init later"])
def pulled(request, project, memory, mine):
    """A private memory, made in one of three ways, into which the team's first has been pulled."""
    if request.param == "init":
        mine.memory.init(private=True)
    mine.memory.save("Gotchas", "PRIVATE one")
    mine.memory.archive(mine.memory.save("Gotchas", "PRIVATE old").id)
    mine.write("PINNED.md", "PRIVATE pin\n")
    if request.param == "0.1":
        mine.write(".gitignore", OLD_RULES)
    elif request.param == "init later":
        mine.memory.init(private=True)
    mine.hook("session_start")
    memory.save("Gotchas", "the team's")
    project.write("PINNED.md", "the team's pin\n")
    project.commit()
    mine.git("pull")
    return mine


def test_a_private_memory_outlasts_the_teams_first(pulled):
    brief = pulled.memory.brief()
    for text in ("PRIVATE one", "PRIVATE pin", "the team's\n", "team's pin"):
        assert text in brief
    assert pulled.memory.recall("old")[0].status == "archived"


def test_purging_a_private_correction_does_not_revive_the_teams_entry(pulled, memory):
    (theirs,) = memory.list(section="Gotchas")
    pulled.memory.purge(pulled.memory.save("Gotchas", "PRIVATE fix", supersedes=theirs.id).id)
    assert pulled.memory.doctor(fix=True)["ok"]
    assert pulled.memory.show(theirs.id).status == "superseded"
    assert pulled.git("status", "--porcelain") == ""


def test_sharing_a_private_memory_gives_git_every_entry(pulled):
    assert pulled.memory.status()["sharing"] == "private"
    before = sorted(texts(pulled.memory.list(status="all")))
    pulled.memory.init(private=False)
    assert sorted(texts(pulled.memory.list(status="all"))) == before
    assert "PRIVATE one" in pulled.git("diff")
    assert not (pulled.folder / ".private").exists()


def test_a_write_from_before_the_move_can_be_undone(project, memory):
    memory.save("Gotchas", "first")
    memory.save("Gotchas", "second")
    project.write(".gitignore", OLD_RULES)
    memory.undo()
    assert [(entry.text, entry.file) for entry in memory.list()] == [
        ("first", ".private/MEMORY.md")
    ]


def test_a_file_typed_at_the_teams_path_joins_what_was_saved_privately(project, memory):
    memory.init(private=True)
    memory.save("Gotchas", "saved privately")
    project.write("MEMORY.md", "## Gotchas\n- typed later\n")
    assert sorted(texts(memory.list())) == ["saved privately", "typed later"]
    assert project.git("status", "--porcelain") == ""


def test_a_file_that_git_tracks_is_never_moved(project, memory):
    memory.init(private=True)
    project.write("PINNED.md", "the team's pin\n")
    project.git("add", "--force", ".claude/memory/PINNED.md")
    project.git("commit", "-m", "pin")
    project.write("mine.md", "- typed later\n")
    memory.list()
    assert project.git("diff") == ""
    assert project.read(".private/mine.md") == "- typed later\n"


@pytest.fixture
def package(project, memory):
    """A package with a memory of its own, both committed."""
    memory.save("Gotchas", "the root's")
    package = Project(project.put("packages/api/a.txt", "").parent)
    package.memory.init(here=True)
    package.memory.save("Gotchas", "the package's")
    project.commit()
    return package


def seen_by_git(project, text):
    project.git("add", "-A")
    return text in project.git("diff", "--cached")


def test_it_covers_the_packages(project, memory, package):
    memory.init(private=True)
    later = Project(project.put("deep/down/below/a.txt", "").parent)
    later.memory.init(here=True)
    for place in (package, later):
        place.memory.save("Gotchas", "only for me")
    assert not seen_by_git(project, "only for me")


def test_it_outlasts_git_clean(project, memory, package):
    memory.init(private=True)
    project.git("clean", "-xdf")
    for place in (project, package):
        place.memory.save("Gotchas", "only for me")
    assert not seen_by_git(project, "only for me")


def test_it_ends_for_the_packages_where_it_began(project, memory, package):
    memory.init(private=True)
    package.memory.save("Gotchas", "shared later")
    assert "add -C ../.." in package.refused("init", "--shared")
    memory.init(private=False)
    assert "shared later" in package.read("MEMORY.md")
    assert package.memory.status()["sharing"] == "shared"


def test_a_package_that_chose_it_keeps_it(project, memory, package):
    package.memory.init(private=True)
    package.memory.save("Gotchas", "only for me")
    memory.init(private=True)
    memory.init(private=False)
    assert not seen_by_git(project, "only for me")


def test_purging_one_entry_leaves_the_teams_entry_that_links_to_it(project, memory):
    source = memory.save("Gotchas", "apple")
    derived = memory.save("Gotchas", "the team's plum", sources=[source.id])
    overrule(project, "private")
    memory.edit(derived.id, "my plum")
    memory.purge(source.id)
    assert "the team's plum" in project.read("MEMORY.md")
    assert texts(memory.list()) == ["my plum"]


def test_sharing_takes_topic_folders_and_keeps_stray_files(project, memory):
    memory.init(private=True)
    project.write(".private/notes/a.md", "- a topic\n")
    project.write(".private/.DS_Store", b"\0\1\xffBud1")
    memory.init(private=False)
    assert project.read("notes/a.md") == "- a topic\n"
    assert not seen_by_git(project, ".DS_Store")
    assert project.holds("Bud1") == [".DS_Store"]


@pytest.mark.parametrize("name", ["MEMORY.md", "PINNED.md", "notes/a.md"])
@pytest.mark.parametrize("team_has_files", [False, True])
def test_sharing_redacts_what_was_typed(project, memory, name, team_has_files):
    if team_has_files:
        memory.save("Gotchas", "the team's")
    overrule(project, "private")
    project.write(f".private/{name}", "## Gotchas\n- the wifi password is Lighthouse#7\n")
    assert "Redacted 1 secret" in project.cli("init", "--shared")
    assert "the wifi password is [REDACTED:password]" in project.read(name)


def test_private_mode_that_an_earlier_release_began_outlasts_git_clean(project, memory, package):
    (project.folder / ".private").mkdir()
    project.prompt()
    project.git("clean", "-xdf")
    assert memory.save("Gotchas", "only for me").file == ".private/MEMORY.md"


def test_doctor_keeps_a_held_private_entry_private(project, memory, package):
    memory.init(private=True)
    project.put(".git/memloop-held/.private/MEMORY.md", "## Gotchas\n- only for me\n")
    memory.doctor(fix=True)
    assert memory.recall("only")[0].file == ".private/MEMORY.md"


def test_a_backup_keeps_private_things_private_in_another_clone(project, memory, package):
    clone = project.clone("clone")
    memory.init(private=True)
    memory.save("Gotchas", "only for me")
    project.write(".private/notes.md", "- only for me too\n")
    clone.memory.import_from(project.put("../backup.json", project.cli("export")))
    assert len(clone.memory.recall("only")) == 2
    assert not seen_by_git(clone, "only for me")


def test_replacing_the_memory_with_a_backup_takes_nothing_from_the_team(project, memory):
    backup = project.put("../backup.json", project.cli("export"))
    memory.save("Gotchas", "the team's")
    overrule(project, "private")
    memory.import_from(backup, replace=True)
    assert "the team's" in project.read("MEMORY.md")
