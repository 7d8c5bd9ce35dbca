from pathlib import Path

from transcripts import Transcript, found

from memloop.places.sources import auto_memory


def test_the_first_start_says_once_what_it_found_and_import_takes_it_in(project, memory):
    Transcript(project, "earlier").work("scanner")
    Transcript(project, "elsewhere", cwd=project.path.parent).work("printer")
    project.put(".cursor/rules/style.mdc", "---\nglobs: *.py\n---\n- Indent with tabs\n")
    project.put("CLAUDE.md", "- never copied\n")
    own = Path(auto_memory(str(project.path)))
    project.put(own / "MEMORY.md", "- [Role](role.md) — what they do\n")
    project.put(own / "role.md", "---\nname: Role\ndescription: a DBA\ntype: user\n---\n- a\n- b\n")

    message = project.hook("session_start").message
    assert "Found 1 past session, Cursor's rules" in message
    assert "Found" not in project.hook("session_start", session_id="two").message
    preview = project.cli("import", "--dry-run")
    assert "1 past session would go" in preview
    assert (memory.list(), found(memory)) == ([], [])

    project.cli("import")
    assert found(memory) == ["earlier"]
    assert sorted((e.file, e.context, e.text) for e in memory.list()) == [
        ("MEMORY.md", ["For *.py"], "- Indent with tabs"),
    ]


def test_a_transcript_given_to_import_goes_to_history(project, memory):
    session = Transcript(project, "earlier").work("scanner")
    assert "went to history" in project.cli("import", session.path)
    assert (memory.list(), found(memory)) == ([], ["earlier"])
