import json
import random

import pytest
import stores
from helpers import Project, texts

from memloop import MemloopError


@pytest.fixture
def source(tmp_path):
    return tmp_path / "source"


def by_text(memory):
    return {entry.text.partition("\n")[0]: entry for entry in memory.list(status="all")}


@pytest.mark.parametrize("make", stores.ALL)
def test_the_source_is_unchanged_a_second_run_adds_nothing_and_undo_works(project, memory, source, make):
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


def test_gitmem(project, memory):
    stores.gitmem(project.path / ".gitmem")
    assert any("memloop import .gitmem" in note for note in memory.doctor()["notes"])
    memory.import_from(project.path)
    found = by_text(memory)
    assert {text: entry.status for text, entry in found.items()} == {
        "Water at dusk.": "live", "Water at noon.": "superseded",
        "The pump hums.": "live", "Frost is coming.": "expired",
        "Moles eat roots.": "retracted", "Close the gate.": "live",
    }  # fmt: skip
    pump = found["The pump hums."]
    assert (pump.scope, pump.tags, pump.anchors, pump.author, pump.date) == (
        "farm/all",
        ["pump"],
        ["pump.py#run"],
        "planner",
        "2026-03-01",
    )
    assert pump.sources == found["Water at dusk."].supersedes == [found["Water at noon."].id]
    assert found["Water at dusk."].section == "Decisions"
    assert texts(memory.recall("It was voles", substring=True)) == ["Moles eat roots."]


def test_change_memory(memory, source):
    memory.import_from(stores.change_memory(source))
    (change,) = memory.changes()
    assert (
        change.text
        == "fix: Seal the valve. | reason: it dripped | modified: а.py | risks: May stick. | tests: make wet"
    )
    assert memory.patch(change.id) == "diff --git a/v b/v\n+sealed\n"
    assert memory.recall("hose")[0].status == "archived"
    assert [texts(memory.list(section=name)) for name in ("Active Goals", "Gotchas")] == [["buy washers"], ["No glue"]]


@pytest.mark.parametrize("make", [stores.continuity_export, stores.continuity_database])
def test_a_user_wide_store_needs_a_project_and_stays_personal(project, memory, source, make):
    path = make(source)
    assert "(farm, shop)" in project.refused("import", path)
    assert "skipped 6: it belongs to the project shop" in project.cli("import", path, "--project", "farm")
    found = by_text(memory)
    assert [found[f"Title {n}"].status for n in range(1, 6)] == ["archived", "live", "live", "archived", "live"]
    assert found["Title 2"].text.endswith("rejected: drip lines\nNext: Dig a trench")
    assert (found["Title 2"].tags, found["Title 4"].sources) == (["decision", "water"], [found["Title 2"].id])
    assert project.git("status", "--porcelain") == ""
    memory.undo()
    memory.import_from(path, project="farm", team=True)
    assert [by_text(memory)[title].file for title in ("Title 2", "Title 5")] == ["MEMORY.md", "CONTEXT.md"]


@pytest.mark.parametrize("inside", [True, False])
def test_markdown_goes_to_the_team_only_from_inside_the_project(project, memory, source, inside):
    memory.import_from(stores.markdown(project.path / "memory-bank" if inside else source))
    assert {entry.file for entry in memory.list()} == {"MEMORY.md" if inside else "CONTEXT.md"}
    assert all(text in memory.brief() for text in ["Plant beans", "Tools: The spade", "what grows where\n  Clay"])


def test_a_bad_record_is_skipped_by_line_and_the_rest_arrive(memory, source):
    log = stores.gitmem(source) / "log/2026/03/01.jsonl"
    log.write_bytes(
        b"\xef\xbb\xbf"
        + log.read_bytes().replace(b"\n", b"\r\n")
        + b'{"cut\n{"id": "9", "kind": "decision"}\n'
        + b"[" * 99_999
    )
    report = memory.import_from(source)
    assert report["added"] == 5
    assert sorted(skipped["record"] for skipped in report["skipped"]) == ["01.jsonl:10", "01.jsonl:8", "01.jsonl:9"]


@pytest.fixture
def backup(project, memory, tmp_path):
    memory.init(schema="research")
    memory.import_from(stores.gitmem(tmp_path / "gitmem"))
    memory.save_batch("## Hypotheses\n- one\n- two\n## Current State\n- mine\n## Checkpoint Log\n### title\nbody\n")
    memory.archive(memory.checkpoint("old").id)
    project.put("a.py", "x = 1\n")
    memory.capture("why")
    project.write("topic.md", "A topic.\n")
    project.cli("export", tmp_path / "backup.json")
    return tmp_path / "backup.json"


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
    [{"version": 2}, {"topics": {"../x.md": "x"}}, {"entries": [{"id": "a -->"}]}, {"entries": 7}, {"schema": "a: ["}],
)
def test_an_invalid_backup_changes_nothing(project, backup, damage):
    backup.write_text(json.dumps({**json.loads(backup.read_text("utf-8")), **damage}))
    before = project.snapshot()
    project.refused("import", backup, "--replace")
    assert project.snapshot() == before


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


@pytest.mark.parametrize("make", [stores.gitmem, stores.change_memory, stores.continuity_export, None])
def test_fuzzed_records_are_imported_or_refused_cleanly(backup, tmp_path, make):
    chance = random.Random(4)
    path = make(tmp_path / "source") if make else backup
    file = path if path.is_file() else next(path.rglob("*.jsonl"))
    records = file.read_text("utf-8").splitlines() if file.suffix == ".jsonl" else [file.read_text("utf-8")]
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
