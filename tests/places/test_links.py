import os

import pytest
from helpers import Project, posix_only, texts

pytestmark = posix_only

MINE = "## Mine\n- only for me\n"
VERBS = [
    ["save", "Gotchas", "new"],
    ["checkpoint", "a personal note"],
    ["config", "branch_files", "on"],
    ["compress"],
    ["doctor", "--fix"],
    ["init", "--private"],
    ["save", "Gotchas", "a personal trap"],
    ["init", "--shared"],
]


def link(project, name, target):
    path = project.folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.symlink_to(os.path.relpath(project.path / target, path.parent))


@pytest.mark.parametrize(
    ("name", "target"),
    [
        *((name, ".env") for name in ("pending/.gitkeep", ".gitignore", ".gitattributes")),
        *((name, "mine/2026-01-01.md") for name in ("pending/2026-01-01-x.md", "archive.md")),
        *((name, "mine") for name in ("pending", "patches", ".private", ".local")),
        ("changes.md", ".git/notes.md"),
    ],
)
def test_no_command_reaches_an_ignored_file_through_a_committed_link(project, name, target):
    project.put(".gitignore", ".env\nmine/\n")
    project.write("MEMORY.md", "## Gotchas\n- old <!-- id:a1 expires:2020-01-01 -->\n")
    link(project, name, target)
    project.commit()
    kept = [project.put(path, MINE) for path in (".env", "mine/2026-01-01.md", ".git/notes.md")]
    for verb in VERBS:
        assert "unexpected" not in project.run(*verb).stderr
        assert [path.read_text() for path in kept] == [MINE] * 3, verb
        assert os.listdir(project.path / "mine") == ["2026-01-01.md"], verb
    project.commit()
    assert "only for me" not in project.git("log", "--patch")


@pytest.mark.parametrize(("name", "target"), [("CONTEXT.md", "docs/a.md"), (".private", "docs")])
def test_personal_text_does_not_reach_a_tracked_file_through_one(project, name, target):
    project.put("docs/a.md", "# Docs\n")
    link(project, name, target)
    project.commit()
    section = "Current State" if name == "CONTEXT.md" else "Gotchas"
    assert "remove the link" in project.refused("save", section, "only for me")
    assert project.git("status", "--porcelain", "docs") == ""


def test_a_committed_link_to_a_tracked_page_is_read_and_not_written_through(project, memory):
    page = project.put("README.md", "## Gotchas\n- old\n")
    link(project, "MEMORY.md", "README.md")
    project.commit()
    assert texts(memory.list()) == ["old"]
    assert "does not write through" in project.refused("save", "Gotchas", "new")
    assert page.read_text() == "## Gotchas\n- old\n"


def test_a_committed_link_cannot_make_an_ignored_folder_the_memory(project):
    project.put(".gitignore", "notes/\n")
    project.put("notes/diary.md", MINE)
    (project.path / ".claude").mkdir()
    project.folder.symlink_to("../notes")
    project.commit()
    assert "remove the link" in project.refused("init", "--private")
    assert os.listdir(project.path / "notes") == ["diary.md"]


@pytest.mark.parametrize("target", [".git/info", "."])
def test_the_folder_itself_cannot_be_gits_or_the_project(project, target):
    (project.path / ".claude").mkdir()
    project.folder.symlink_to(project.path / target)
    assert "remove the link" in project.refused("save", "Gotchas", "x")


def test_a_tracked_page_is_not_folded_in_through_a_branch_file(project, memory):
    project.put("posts/2026-01-01.md", "## News\n- a post\n")
    project.write("MEMORY.md", "## Gotchas\n")
    link(project, "pending/2026-01-01-x.md", "posts/2026-01-01.md")
    project.commit()
    memory.compress()
    assert "a post" not in project.read("MEMORY.md")


def test_forgetting_deletes_nothing_through_a_packages_link(project, memory):
    page = project.put("site/view.html", "the project's own")
    package = Project(project.put("api/a.txt", "").parent)
    link(package, ".local", "../site")
    project.commit()
    memory.history_forget(all=True)
    assert page.exists()
