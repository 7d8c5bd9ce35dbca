import pytest
import stores


@pytest.mark.parametrize("inside", [True, False])
def test_markdown_goes_to_the_team_only_from_inside_the_project(project, memory, source, inside):
    memory.import_from(stores.markdown(project.path / "memory-bank" if inside else source))
    assert {entry.file for entry in memory.list()} == {"MEMORY.md" if inside else "CONTEXT.md"}
    assert all(
        text in memory.brief()
        for text in ["Plant beans", "Tools: The spade", "what grows where\n  Clay"]
    )
