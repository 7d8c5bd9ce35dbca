"""Small stores in other tools' formats. The content is invented."""

import gzip
import json
import sqlite3
from contextlib import closing


def put(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode())
    return path


def lines(records):
    return "".join(json.dumps(record) + "\n" for record in records)


def gitmem(root):
    def event(id, kind, body, supersedes=(), **more):
        common = {
            "ts": "2026-03-01T10:00:00.123Z",
            "scope": "farm",
            "author": {"kind": "agent", "id": "planner"},
        }
        return {
            "id": id,
            "kind": kind,
            "body": body,
            "supersedes": list(supersedes),
            **common,
            **more,
        }

    events = [
        event("0", "correction", "Water at dusk.", ["1"]),
        event("1", "decision", "Water at noon."),
        event(
            "2",
            "observation",
            "The pump hums.",
            meta={"tags": ["pump"], "source_uri": "pump.py#run"},
            derived_from=["1"],
        ),
        event("3", "promotion", "Everyone needs this.", ["2"], scope="farm/all"),
        event(
            "4", "observation", "Frost is coming.", ttl_hint="2026-03-02T00:00:00Z", confidence=0.4
        ),
        event("5", "observation", "Moles eat roots."),
        event("6", "retraction", "It was voles.", ["5"]),
    ]
    put(root / "log/2026/03/01.jsonl", lines(events))
    put(root / "brief.override.md", "Close the gate.\n")
    return put(root / "gitmem.config.json", '{"capabilities": []}').parent


def change_memory(root):
    change = {
        "id": "chg_2",
        "timestamp": "2026-03-02T10:00:00Z",
        "type": "fix",
        "summary": "Seal the valve.",
        "reason": "it dripped",
        "files": ['"\\320\\260.py"'],
        "risk": ["May stick."],
        "tests": ["make wet"],
        "author": "Planner",
        "branch": "main",
        "patch_file": ".change-memory/patches/chg_2.patch.gz",
    }
    put(root / "changes.jsonl", lines([change]))
    put(
        root / "index.json",
        json.dumps(
            {
                "unresolved_items": ["buy washers"],
                "constraints": ["Keep AI context compact", "No glue"],
            }
        ),
    )
    put(
        root / "summaries/archive_1.md",
        "# Old\n\n- chg_1 | feature | 2026-01-01T00:00:00Z\n  - Add a hose.\n"
        "  - files: hose.py\n  - risk: (none)\n",
    )
    patch = b"diff --git a/v b/v\n+sealed\ndiff --git a/.env b/.env\n+hidden\n"
    put(root / "patches/chg_2.patch.gz", "").write_bytes(gzip.compress(patch))
    return root


def _continuity():
    def artifact(id, type, project, **more):
        common = {"title": f"Title {id}", "summary": f"Summary {id}.", "body": {}, "next_steps": []}
        return {
            "id": id,
            "type": type,
            "project_id": project,
            "created_at": f"2026-03-0{id}T10:00:00Z",
            **common,
            **more,
        }

    return {
        "artifacts": [
            artifact("1", "project_state", "project:farm"),
            artifact(
                "2",
                "decision",
                "project:farm",
                body={"rejected": ["drip lines"]},
                next_steps=["Dig a trench"],
            ),
            artifact("3", "project_state", "project:farm"),
            artifact("4", "bundle", "project:farm"),
            artifact("5", "snapshot", None),
            artifact("6", "snapshot", "project:shop"),
        ],
        "nodes": [{"id": "theme:water", "kind": "theme", "label": "water"}],
        "node_edges": [{"artifact_id": "2", "node_id": "theme:water"}],
        "artifact_edges": [
            {"from_artifact_id": "4", "to_artifact_id": "2", "relation_type": "merges"}
        ],
    }


def continuity_export(root):
    return put(
        root / "export.json",
        json.dumps({"format": "claude-memory-continuity-export", **_continuity()}),
    )


def continuity_database(root):
    root.mkdir()
    tables = {"node_edges": "artifact_node_edges", "artifact_edges": "artifact_artifact_edges"}
    with closing(sqlite3.connect(root / "continuity.db", isolation_level=None)) as db:
        db.execute("PRAGMA journal_mode = WAL")
        for name, rows in _continuity().items():
            nested = [key for key in rows[0] if key in ("body", "next_steps")]
            columns = ", ".join(key + "_json" * (key in nested) for key in rows[0])
            db.execute(f"CREATE TABLE {tables.get(name, name)} ({columns})")
            for row in rows:
                values = [
                    json.dumps(value) if key in nested else value for key, value in row.items()
                ]
                db.execute(
                    f"INSERT INTO {tables.get(name, name)} VALUES ({', '.join('?' * len(row))})",
                    values,
                )
    return root / "continuity.db"


def markdown(root):
    put(
        root / "soil.md",
        "---\nname: Soil\ndescription: what grows where\ntype: project\n---\nClay in the north.\n",
    )
    return put(
        root / "notes.md", "# Farm\n## Decisions\n- Plant beans\n## Tools\nThe spade is bent.\n"
    ).parent


ALL = [gitmem, change_memory, continuity_export, continuity_database, markdown]
