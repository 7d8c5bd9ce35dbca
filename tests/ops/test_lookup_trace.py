from helpers import ids


def test_a_correction_keeps_the_old_entry_with_who_when_and_why(project, memory):
    source, first = memory.save("Gotchas", "a log line"), memory.save("Gotchas", "wiped on Sunday")
    second = memory.save(
        "Gotchas",
        "wiped on Tuesday",
        supersedes=first.id,
        sources=[source.id],
        reason="ops moved it",
    )
    third = memory.save("Gotchas", "never wiped", supersedes=second.id)
    (event,) = memory.show(first.id).history
    assert (event["author"], event["detail"]) == ("Test Author", f"by {second.id}: ops moved it")
    assert "wiped on Sunday" in project.read("archive.md")
    assert ids(memory.trace(first.id)) == ids([first, second, third])
    assert {*ids(memory.trace(third.id))} == {*ids([source, first, second, third])}
    assert "ops moved it" in project.cli("trace", third.id)
