import pytest
import stores


@pytest.mark.parametrize("inside", [True, False])
def test_markdown_goes_to_the_team_only_from_inside_the_project(project, memory, source, inside):
    memory.import_from(stores.markdown(project.path / "memory-bank" if inside else source))
    assert {entry.file for entry in memory.list()} == {"MEMORY.md" if inside else "CONTEXT.md"}
    assert all(
        text in memory.brief()
        for text in ["Plant beans", "Tools:", "The spade", "what grows where\n  Clay"]
    )


def test_a_folder_is_represented_fairly_and_what_is_left_is_named(project, memory):
    project.put("bank/CODING.md", "".join(f"- style rule {n}\n" for n in range(70)))
    project.put("bank/activeContext.md", "".join(f"- focus {n}\n" for n in range(20)))
    project.put("bank/manual.md", "A long paragraph.\n\n" * 1000)
    for name in ("staging", "production"):
        project.put(f"bank/{name}.md", "- Needs the VPN\n")
    project.put("bank/diagram.png", b"")
    project.put("bank/CLAUDE.md", "- loaded by the host\n")
    done = memory.import_from(project.path / "bank")
    assert [skipped["record"] for skipped in done["skipped"]] == ["CLAUDE.md", "diagram.png"]
    brief = memory.brief()
    assert [brief.count(text) for text in ("] focus", "] Needs the VPN", "] style rule")] == [
        20,
        2,
        38,
    ]
    assert "style rule 0\n" in brief and "bank/manual.md" in brief
    again = memory.import_from(project.path / "bank")
    assert (again["added"], again["files"]) == (0, [])


@pytest.mark.parametrize(
    ("name", "front"),
    [
        ("agent-memory/reviewer/about.md", "description: Who\nmetadata:\n  type: user"),
        ("agent-memory/reviewer/about.md", "type: user"),
        ("agent-memory-local/reviewer/about.md", "description: Who\ntype: project"),
    ],
)
def test_a_note_about_the_person_stays_personal(project, memory, name, front):
    project.put(f".claude/{name}", f"---\n{front}\n---\n\nNew to Rust.\n")
    memory.import_from(project.path / ".claude" / name.partition("/")[0])
    assert [entry.file for entry in memory.recall("Rust")] == ["CONTEXT.md"]
