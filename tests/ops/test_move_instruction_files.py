import pytest

from memloop import MemloopError
from memloop.places.sources import auto_memory

RULE = "Pull requests start as drafts\n- before running: `gh pr create` unless `--draft`"
BULLET = b"- Pull requests start as drafts\n  - before running: `gh pr create` unless `--draft`\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (None, b"## Conventions\n\n" + BULLET),
        (b"# App\n\nNo end", b"# App\n\nNo end\n\n## Conventions\n\n" + BULLET),
        (b"## Conventions\n- a\n\n## Z\n", b"## Conventions\n- a\n" + BULLET + b"\n## Z\n"),
        (
            b"## Conventions\nNever do these:\n- use eval\n",
            b"## Conventions\n" + BULLET + b"\nNever do these:\n- use eval\n",
        ),
        (
            b"\xef\xbb\xbf## Conventions\r\n",
            b"\xef\xbb\xbf## Conventions\r\n" + BULLET.replace(b"\n", b"\r\n"),
        ),
    ],
)
def test_a_rule_moves_with_its_trigger_and_undo_takes_it_back(project, memory, before, after):
    path = project.path / "CLAUDE.md"
    if before:
        path.write_bytes(before)
    old = memory.save("Conventions", RULE, personal=True)
    assert memory.move(old.id, to="CLAUDE.md").file == "CLAUDE.md"
    assert path.read_bytes() == after
    assert memory.show(old.id).status == "superseded" and "drafts" not in memory.brief()
    assert [rule["file"] for rule in memory.rules() if rule["triggers"]] == ["CLAUDE.md"]
    memory.undo()
    assert (path.read_bytes() if path.exists() else None) == before
    assert memory.show(old.id).status == "live"


def test_it_says_when_the_host_will_not_load_the_file_or_stops_loading_another(project, memory):
    project.put("AGENTS.md", "- Be kind\n")
    first, second = (memory.save("Conventions", text).id for text in ("Use tabs", "Sign commits"))
    assert "@AGENTS.md" in " ".join(memory.move(first, to="CLAUDE.md").notes)
    assert "will not load AGENTS.md" in " ".join(memory.move(second, to="AGENTS.md").notes)


def test_a_rule_moved_to_the_local_file_stays_out_of_git(project, memory):
    first, second = (memory.save("Conventions", text, personal=True) for text in ("Be brief", RULE))
    memory.move(first.id, to="CLAUDE.local.md")
    assert "CLAUDE.local.md" not in project.git("status", "--porcelain")
    project.git("add", "--force", "CLAUDE.local.md")
    with pytest.raises(MemloopError, match="git tracks"):
        memory.move(second.id, to="CLAUDE.local.md")


def test_a_note_of_the_auto_memory_is_redacted_and_left_alone(project, memory):
    note = "---\ndescription: Deploy\ntype: feedback\n---\nDeploy with DB_PASSWORD=x9Kq2mPz7\n"
    source = project.put(f"{auto_memory(str(project.path))}/deploy.md", note)
    memory.init()
    memory.move(memory.recall("deploy")[0].id, to=".claude/rules/deploy.md")
    written = (project.path / ".claude/rules/deploy.md").read_text()
    assert "Deploy with" in written and "x9Kq2mPz7" not in written and source.read_text() == note


@pytest.mark.parametrize(
    "to", ["README.md", "../CLAUDE.md", ".claude/rules/../../x.md", "CLAUDE.md"]
)
def test_another_file_or_an_open_fence_is_refused(project, memory, to):
    path = project.put("CLAUDE.md", "```sh\nmake\n")
    old = memory.save("Conventions", RULE)
    with pytest.raises(MemloopError):
        memory.move(old.id, to=to)
    assert memory.show(old.id).status == "live" and path.read_text() == "```sh\nmake\n"


def test_a_packages_rule_keeps_its_package(project, memory):
    memory.init()
    for name in ("api", "web"):
        project.put(f"{name}/package.json", "{}")
    ids = [
        project.json("-C", name, "save", "Conventions", text)["id"]
        for name, text in (("api", "Use tabs"), ("web", "Ship daily"))
    ]
    assert "which package" in project.refused("merge", *ids)
    memory.move(ids[1], to="CLAUDE.md")
    assert "- In web › Ship daily" in (project.path / "CLAUDE.md").read_text("utf-8")


def test_a_rule_outlasts_the_worktree_whose_local_file_it_went_to(repo):
    repo.git("worktree", "add", "../other")
    id = repo.json("-C", "../other", "save", "Conventions", "Be brief", "--personal")["id"]
    repo.cli("-C", "../other", "move", id, "--to", "CLAUDE.local.md")
    repo.git("worktree", "remove", "--force", "../other")
    assert repo.memory.show(id).status == "live"
