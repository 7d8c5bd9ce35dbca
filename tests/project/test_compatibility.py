"""The two promises: programs keep working, and stored memory keeps opening.

The `release-*` folders were written by those releases, commits 11ca582, ece5298 and df6a711, and
are never edited. `format-1/` has the format's harder corners.
"""

import asyncio
import hashlib
import inspect
import json
import os
import shlex
import shutil
from pathlib import Path
from zlib import crc32

import pytest
from transcripts import Transcript, home_holds

from memloop.cli.dispatch import flags_of

HERE = Path(__file__).parent
RELEASE = HERE / "release-0.1.0"
SECOND = HERE / "release-0.2.0"
THIRD = HERE / "release-0.3.0"
REMOVED = {"prompt_overlap", "note_compactions", "last_session"}  # the changelog says so
each_release = pytest.mark.parametrize("release", [RELEASE, SECOND], ids=lambda path: path.name)


def recorded(name, release=RELEASE):
    return json.loads((release / name).read_text("utf-8"))


def unpack(source, target, renames=()):
    """A name that starts with a dot is kept as `dot.NAME`, so that git takes no notice of it."""
    for path in filter(Path.is_file, source.rglob("*")):
        name = path.relative_to(source).as_posix()
        for old, new in [("dot.", "."), *renames]:
            name = name.replace(old, new)
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, target / name)


def by_id(entries, like):
    """With only the fields that the release had."""
    fields = {entry["id"]: entry.keys() for entry in like}
    return {e["id"]: {name: e[name] for name in fields[e["id"]]} for e in entries}


def digests(project):
    paths = [path for path in project.folder.iterdir() if path.suffix in (".md", ".yaml")]
    return {path.name: hashlib.sha256(path.read_bytes()).hexdigest()[:16] for path in paths}


@pytest.fixture
def released(project):
    project.put("pump.py", "def run():\n    return 1\n")
    project.commit()
    unpack(RELEASE / "store", project.folder)
    return project


@pytest.fixture
def second(project):
    """What 0.2.0 left in a project, under `.git` and in the user's home."""
    project.put("pump.py", "def run():\n    return 1\n")
    unpack(SECOND / "store", project.folder)
    project.commit()
    unpack(SECOND / "held", project.path / ".git/memloop-held")
    # That release named a project's history and settings by the project's path.
    name = f"project-{crc32(os.fsencode(os.path.normcase(project.path))):08x}"
    unpack(SECOND / "home", Path(os.environ["MEMLOOP_HOME"]), [("project-d2b01dfa", name)])
    return project


@pytest.fixture
def third(project, monkeypatch):
    """What 0.3.0 left. It knew a project by its first commit and its remote."""
    for role in ("AUTHOR", "COMMITTER"):
        monkeypatch.setenv(f"GIT_{role}_DATE", "2026-01-01T00:00:00Z")
    project.put("pump.py", "def run():\n    return 1\n")
    project.commit("first")
    project.git("remote", "add", "origin", "https://git.example.com/team/garden.git")
    unpack(THIRD / "store", project.folder)
    unpack(THIRD / "info", project.path / ".git/info")
    unpack(THIRD / "home", Path(os.environ["MEMLOOP_HOME"]))
    return project


def test_a_store_in_format_1_reads_as_it_always_has(project):
    shutil.copytree(HERE / "format-1", project.folder, ignore=shutil.ignore_patterns("*.json"))
    found = {entry["id"]: entry for entry in project.json("list", "--status", "all")}
    expected = json.loads((HERE / "format-1/expected.json").read_text("utf-8"))
    assert {id: {name: e[name] for name in expected[id]} for id, e in found.items()} == expected


def test_its_store_opens_unchanged(released):
    before = digests(released)
    expected = recorded("entries.json")
    found = released.json("list", "--status", "all")
    assert by_id(found, expected) == by_id(expected, expected)
    assert "+sealed = True" in released.memory.patch(released.memory.changes()[0].id)
    assert released.memory.stale() == []
    assert released.memory.doctor()["problems"] == []
    assert digests(released) == before


def test_its_memory_is_merged_by_entry_from_now_on(released):
    assert "merge=union" in released.read(".gitattributes")
    released.memory.status()
    assert released.read(".gitattributes") == "*.md merge=memloop\n"


def test_its_journal_undoes_every_write(released):
    for before in reversed(recorded("before-each-write.json")):
        released.memory.undo()
        assert digests(released) == before


def test_its_backup_restores_and_is_written_again(memory):
    backup = recorded("backup.json")
    memory.import_from(RELEASE / "backup.json")
    again = memory.export()
    entries = backup.pop("entries")
    assert by_id(again["entries"], entries) == by_id(entries, entries)
    assert {name: again[name] for name in backup} == backup


def test_every_layer_that_the_second_release_wrote_opens_unchanged(second):
    second.write(".gitattributes", "*.md merge=memloop\n")  # the one change, which is tested above
    before = second.snapshot()
    expected = recorded("entries.json", SECOND)
    assert by_id(second.json("list", "--status", "all"), expected) == by_id(expected, expected)
    assert second.memory.doctor()["problems"] == []
    assert second.memory.status()["sharing"] == "private"
    assert second.snapshot() == before


def test_its_layers_fold_into_the_teams_files_with_no_entry_changed(second):
    def entries():
        return sorted((e.id, e.text, e.status, e.pinned) for e in second.memory.list(status="all"))

    before = entries()
    second.memory.init(private=False)
    second.memory.compress()
    assert entries() == before
    files = {entry.file for entry in second.memory.list(status="all")}
    assert files == {"MEMORY.md", "archive.md", "CONTEXT.md", "seeds.md"}


def test_its_history_opens_with_its_settings_and_what_it_forgot(second):
    expected = recorded("session.json", SECOND)
    found = second.memory.history_show("5905")
    assert {name: found[name] for name in expected} == expected
    assert second.memory.settings()["history_days"] == 18_000
    Transcript(second, "7a1c0e52-90d3-4b6f-8e21-c4f5a6b7d801").work("printer")
    assert second.memory.history_import()["skipped"] == {"forgotten": 1}


def test_what_the_third_release_wrote_opens_whole(third):
    expected = recorded("entries.json", THIRD)
    assert by_id(third.json("list", "--status", "all"), expected) == by_id(expected, expected)
    settings = third.memory.settings()
    assert (settings["nudge_every"], settings["file_notes"]) == (5, False)
    assert third.json("list", "--user")
    assert third.memory.doctor()["problems"] == []


@pytest.mark.parametrize("where", ["the same checkout", "a new clone"])
def test_its_history_follows_the_project_and_is_redacted_again(third, where):
    if where == "a new clone":
        (third.path / ".git/info/memloop-project").unlink()
    third.memory.status()
    expected = recorded("session.json", THIRD)
    found = third.memory.history_show(expected["id"])
    assert {name: found[name] for name in expected} == expected
    assert home_holds("q7Zp2Lx9") == []
    Transcript(third, "2768aaf2-6463-400c-9bc3-3e68134d90b3").work("printer")
    assert third.memory.history_import()["skipped"] == {"forgotten": 1}


@each_release
def test_its_commands_and_flags_are_there(release):
    for name, flags in recorded("surface.json", release)["flags"].items():
        assert {*flags, "--json", "-C", "--as"} <= flags_of(name), name


@pytest.mark.parametrize(("store", "release"), [("released", RELEASE), ("second", SECOND)])
def test_its_json_fields_are_there(request, store, release):
    released = request.getfixturevalue(store)
    released.put("pump.py", "def run():\n    return 2\n")
    released.git("commit", "-am", "change the pump")
    released.put("n.md", "- note\n")
    for line, fields in recorded("surface.json", release)["json"].items():
        found = released.json(*shlex.split(line))
        assert set(fields) - REMOVED <= set(found[0] if isinstance(found, list) else found), line


@each_release
def test_its_methods_take_what_they_took(memory, release):
    for name, old in recorded("surface.json", release)["methods"].items():
        now = [
            [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
            for p in inspect.signature(getattr(memory, name)).parameters.values()
        ]
        assert [parameter for parameter in now if parameter in old] == old, name
        for added in (parameter for parameter in now if parameter not in old):
            assert added[1] == "KEYWORD_ONLY" and added[2] is not None, name


@each_release
def test_its_mcp_tools_take_what_they_took(release):
    server = pytest.importorskip("memloop.mcp_server.server", reason="needs the mcp extra")
    tools = asyncio.run(server.build(None, "", "").list_tools())
    now = {tool.name: tool.input_schema for tool in tools}
    for name, (arguments, required) in recorded("surface.json", release)["tools"].items():
        assert set(arguments) <= set(now[name]["properties"]), name
        assert set(now[name].get("required", [])) <= set(required), name
