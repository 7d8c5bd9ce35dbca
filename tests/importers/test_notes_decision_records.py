from helpers import by_text

RECORDS = {
    "0001-mysql.md": "# 1. MySQL\n\nDate: 2024-01-02\n\n## Status\n\nSuperseded by "
    "[2. Postgres](0002-postgres.md)\n\n## Decision\n\nUse MySQL.\n",
    "0002-postgres.md": "---\nstatus: accepted\ndate: 2025-03-04\n---\n# Postgres\n\n## Context\n\n"
    "We need JSON.\n\n## Decision\n\nUse Postgres.\n",
    "0003-kafka.md": "# Kafka\n\n* **Status**: Rejected\n\nUse Kafka.\n",
    "0004-redis.md": "# Redis\n\nStatus: proposed\n\nUse Redis.\n",
}


def test_one_file_is_one_decision_and_only_a_standing_one_is_live(project, memory):
    for name, text in RECORDS.items():
        project.put(f"docs/adr/{name}", text)
    assert memory.import_from(project.path / "docs/adr")["added"] == 4
    entries = by_text(memory)
    assert {title: entry.status for title, entry in entries.items()} == {
        "2024-01-02 | 1. MySQL": "superseded",
        "2025-03-04 | Postgres": "live",
        "Kafka": "retracted",
        "Redis (proposed, not decided)": "live",
    }
    new = entries["2025-03-04 | Postgres"]
    assert new.supersedes == [entries["2024-01-02 | 1. MySQL"].id]
    assert new.text.endswith("Decision: Use Postgres.\n\nContext: We need JSON.")

    later = RECORDS["0002-postgres.md"].replace("accepted", "deprecated")
    project.put("docs/adr/0002-postgres.md", later)
    assert memory.import_from(project.path / "docs/adr")["updated"] == 1
    assert memory.show(new.id).status == "retracted"
