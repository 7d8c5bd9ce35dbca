import json

from helpers import by_text


def test_each_type_arrives_and_what_does_not_is_named(project, memory):
    project.put("db.py", "")
    failure = {"id": "b", "type": "failure", "description": "locks", "resolution": "use WAL"}
    records = [
        {"id": "a", "type": "convention", "content": "tabs", "recorded_at": "2026-01-01T09:00:00Z"},
        {**failure, "files": ["db.py", "gone.py"]},
        failure,
        {"id": "b", "type": "decision", "title": "SQLite", "rationale": "no server"},
        {"id": "c", "type": "runbook", "name": "deploy", "description": "tag", "supersedes": ["a"]},
        {"id": "d", "type": "pattern"},
    ]
    project.put(".mulch/expertise/data.jsonl", "\n".join(map(json.dumps, records)))
    done = memory.import_from(project.path)
    assert [skipped["record"] for skipped in done["skipped"]] == ["data.jsonl:3", "data.jsonl:6"]
    entries = by_text(memory)
    assert {text: (entry.section, entry.status) for text, entry in entries.items()} == {
        "tabs": ("Notes", "superseded"),
        "locks → use WAL": ("Gotchas", "live"),
        "SQLite | reason: no server": ("Decisions", "live"),
        "deploy: tag": ("Notes", "live"),
    }
    assert entries["locks → use WAL"].anchors == ["db.py"]
    assert memory.import_from(project.path / ".mulch")["added"] == 0
