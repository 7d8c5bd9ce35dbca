import pytest


@pytest.mark.parametrize("way", ["retract", "supersede", "confirm"])
def test_settling_a_conflict(memory, way):
    one, other = (memory.save("Gotchas", f"API port is {port}") for port in (8080, 9090))
    {
        "retract": lambda: memory.retract(one.id, "wrong"),
        "supersede": lambda: memory.save("Gotchas", other.text, supersedes=one.id),
        "confirm": lambda: memory.confirm([one.id, other.id]),
    }[way]()
    assert {entry.status for entry in memory.list()} == {"live"}
    assert len(memory.list()) == 1 + (way == "confirm")
