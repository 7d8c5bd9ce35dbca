import pytest


def test_a_file_brings_its_entries_once_and_again_after_a_compaction(project, memory):
    project.put("src/a.py", "x = 1\n")
    memory.save("Gotchas", "in the brief already: src/a.py")
    memory.archive(
        [memory.save("Gotchas", f"archived {n}", anchors=["src/a.py"]).id for n in range(4)]
    )
    memory.retract(memory.save("Gotchas", "wrong about src/a.py").id, "no")
    project.hook("session_start")
    assert project.touch("src/b.py").data == {}
    given = [project.touch("src/a.py").context for _ in range(3)]
    assert [context.count("\n- [") for context in given] == [3, 1, 0]
    assert not any(word in "".join(given) for word in ("already", "wrong"))
    project.hook("session_start", source="compact")
    assert "archived 3" in project.touch("src/a.py").context
    assert memory.status()["last_session"]["added"]["file"]["times"] == 3


@pytest.mark.parametrize(
    "name", ["src/fees.py", "lateFeeCap", "late_fee_cap", "ECONNRESET", "TS2345", "FeeLedger"]
)
def test_a_prompt_that_names_something_brings_the_entry_that_cites_it(project, memory, name):
    memory.archive(memory.save("Gotchas", f"{name} misbehaves when the cache is cold").id)
    assert project.prompt("why does it misbehave when the cache is cold?") == ""
    assert project.prompt(f"/recall {name}") == ""
    assert "misbehaves" in project.prompt(f"look at {name}, please")
    assert project.prompt(f"{name} again") == ""


def test_word_overlap_is_there_when_switched_on(project, memory):
    memory.archive(memory.save("Gotchas", "the cache is cold on Mondays").id)
    memory.configure("prompt_overlap", "on")
    assert "Mondays" in project.prompt("why is the cache cold?")
