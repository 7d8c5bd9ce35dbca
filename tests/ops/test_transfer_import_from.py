import json
import random

import pytest
import stores
from helpers import Project

from memloop import MemloopError


@pytest.fixture
def backup(project, memory, tmp_path):
    memory.init(schema="research")
    memory.import_from(stores.gitmem(tmp_path / "gitmem"))
    memory.save_batch(
        "## Hypotheses\n- one\n- two\n## Current State\n- mine\n## Checkpoint Log\n"
        "### title\nbody\n"
    )
    memory.archive(memory.checkpoint("old").id)
    project.put("a.py", "x = 1\n")
    memory.capture("why")
    project.write("topic.md", "A topic.\n")
    project.cli("export", tmp_path / "backup.json")
    return tmp_path / "backup.json"


def mutated(value, chance):
    if isinstance(value, (dict, list)) and value and chance.random() < 0.9:
        key = chance.choice(list(value) if isinstance(value, dict) else range(len(value)))
        value[key] = mutated(value[key], chance)
        return value
    return chance.choice(
        [
            None,
            7,
            -1.5,
            True,
            "",
            " ",
            [],
            {},
            [[]],
            {"a": {}},
            "\udc00",
            "a\0b",
            "-->\n## x",
            "../..",
            "9999-99-99",
            "x" * 300,
        ]
    )


@pytest.mark.parametrize("make", stores.ALL)
def test_the_source_is_unchanged_a_second_run_adds_nothing_and_undo_works(
    project, memory, source, make
):
    path = make(source)
    original = Project(source).snapshot(".")
    would = memory.import_from(path, project="farm", dry_run=True)["added"]
    assert not project.folder.exists()
    memory.init()
    before = project.snapshot()
    assert (
        memory.import_from(path, project="farm")["added"]
        == would
        == len(memory.list(status="all")) - (make is stores.gitmem)
    )
    after = project.snapshot()
    assert memory.import_from(path, project="farm")["unchanged"] == would
    assert (project.snapshot(), Project(source).snapshot(".")) == (after, original)
    memory.undo()
    assert project.snapshot() == before


def test_a_backup_restores_everything(memory, backup, tmp_path):
    other = Project.create(tmp_path / "other").memory
    other.import_from(backup)
    ours, theirs = memory.export(), other.export()
    for export in (ours, theirs):
        export["entries"].sort(key=lambda entry: entry["id"])
    assert theirs == ours
    assert other.import_from(backup, replace=True)["updated"] == 0


def test_import_merges_by_id_and_replace_goes_back(memory, backup):
    one = memory.recall("one")[0]
    memory.retract(one.id, "since the backup")
    later = memory.save("Gotchas", "since the backup")
    memory.import_from(backup)
    assert (memory.show(one.id).status, memory.show(later.id).status) == ("retracted", "live")
    assert memory.import_from(backup, replace=True)["removed"] == 1
    assert memory.show(one.id).status == "live"
    memory.undo()
    assert memory.show(later.id).text == "since the backup"


@pytest.mark.parametrize(
    "damage",
    [
        {"version": 2},
        {"topics": {"../x.md": "x"}},
        {"entries": [{"id": "a -->"}]},
        {"entries": 7},
        {"schema": "a: ["},
    ],
)
def test_an_invalid_backup_changes_nothing(project, backup, damage):
    backup.write_text(json.dumps({**json.loads(backup.read_text("utf-8")), **damage}))
    before = project.snapshot()
    project.refused("import", backup, "--replace")
    assert project.snapshot() == before


@pytest.mark.parametrize(
    "make", [stores.gitmem, stores.change_memory, stores.continuity_export, None]
)
def test_fuzzed_records_are_imported_or_refused_cleanly(backup, tmp_path, make):
    chance = random.Random(4)
    path = make(tmp_path / "source") if make else backup
    file = path if path.is_file() else next(path.rglob("*.jsonl"))
    records = (
        file.read_text("utf-8").splitlines()
        if file.suffix == ".jsonl"
        else [file.read_text("utf-8")]
    )
    target = Project.create(tmp_path / "target").memory
    for _ in range(40):
        file.write_text(stores.lines(mutated(json.loads(record), chance) for record in records))
        try:
            added = target.import_from(path, project="farm")["added"]
        except MemloopError as error:
            assert "\n" not in str(error)
            added = 0
        assert len(target.export()["entries"]) == added
        if added:
            target.undo()


def test_another_tools_notes_never_take_the_memory_over_its_limit(project, memory):
    for name in ("tester", "linter"):
        lines = "".join(f"- {name} fact {n}: {'and so on ' * 40}\n" for n in range(25))
        project.put(f".claude/agent-memory/{name}/notes.md", lines)
    assert "50 added" in project.cli("import")
    assert memory.status()["warnings"] == []
    assert {entry.text[:6] for entry in memory.list()} == {"tester", "linter"}
    assert "Found no" in project.cli("import", "--dry-run")
    assert "Found" not in project.hook("session_start").message
