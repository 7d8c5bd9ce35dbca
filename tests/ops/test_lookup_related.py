def test_related_says_why_and_tags_are_counted(project, memory):
    project.put("a.py", "x = 1\n")
    source = memory.save("Gotchas", "origin")
    entry = memory.save(
        "Gotchas",
        "scanner sends carriage returns",
        tags=["kiosk"],
        anchors=["a.py"],
        sources=[source.id],
    )
    memory.save_batch(
        "## Gotchas\n- tagged <!-- tag:kiosk -->\n- about a.py\n"
        "- the scanner's carriage return\n- apart\n"
    )
    assert [other.why for other in memory.related(entry.id)] == [
        f"source of {entry.id}",
        "anchor a.py",
        "similar wording",
        "tag kiosk",
    ]
    assert memory.tags() == {"tags": {"kiosk": 2}, "files": {"a.py": 2}}
