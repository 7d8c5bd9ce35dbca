"""The two promises: programs keep working, and stored memory keeps opening.

`release-0.1.0/` was written by that release, commit 11ca582, and is never edited. `format-1/` has
the format's harder corners.
"""

import asyncio
import hashlib
import inspect
import json
import shlex
import shutil
from pathlib import Path

import pytest

from memloop.cli.parser import MainParser

HERE = Path(__file__).parent
RELEASE = HERE / "release-0.1.0"


def recorded(name):
    return json.loads((RELEASE / name).read_text("utf-8"))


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
    shutil.copytree(RELEASE / "store", project.folder)
    for path in list(project.folder.glob("dot.*")):
        path.rename(path.with_name(path.name.removeprefix("dot")))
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


def test_its_commands_and_flags_are_there():
    for name, flags in recorded("surface.json")["flags"].items():
        parser = MainParser().commands[name]
        parser.load()
        assert {*flags, "--json", "-C", "--as"} <= parser.flags, name


def test_its_json_fields_are_there(released):
    released.put("pump.py", "def run():\n    return 2\n")
    released.git("commit", "-am", "change the pump")
    released.put("n.md", "- note\n")
    for line, fields in recorded("surface.json")["json"].items():
        found = released.json(*shlex.split(line))
        assert set(fields) <= set(found[0] if isinstance(found, list) else found), line


def test_its_methods_take_what_they_took(memory):
    for name, old in recorded("surface.json")["methods"].items():
        now = [
            [p.name, p.kind.name, None if p.default is p.empty else repr(p.default)]
            for p in inspect.signature(getattr(memory, name)).parameters.values()
        ]
        assert [parameter for parameter in now if parameter in old] == old, name
        for added in (parameter for parameter in now if parameter not in old):
            assert added[1] == "KEYWORD_ONLY" and added[2] is not None, name


def test_its_mcp_tools_take_what_they_took():
    server = pytest.importorskip("memloop.mcp_server.server", reason="needs the mcp extra")
    tools = asyncio.run(server.build(None, "", "").list_tools())
    now = {tool.name: tool.input_schema for tool in tools}
    for name, (arguments, required) in recorded("surface.json")["tools"].items():
        assert set(arguments) <= set(now[name]["properties"]), name
        assert set(now[name].get("required", [])) <= set(required), name
