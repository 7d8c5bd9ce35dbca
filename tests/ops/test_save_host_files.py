import pytest


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("use pnpm for installs", "repeats CLAUDE.md"),
        ("Never use pnpm for installs", "contradicts CLAUDE.md"),
        ("the API port is 9090", "contradicts AGENTS.md"),
        ("pnpm is slow on the kiosk", ""),
    ],
)
def test_a_save_says_what_the_host_loads_already(project, memory, text, said):
    project.put("CLAUDE.md", "## Tools\n- Use **pnpm** for installs.\n")
    project.put("AGENTS.md", "This is a shop. The API port is 8080.\n")
    notes = memory.save("Gotchas", text).notes
    assert [note[9:].partition(":")[0] for note in notes] == [said] * bool(said)
