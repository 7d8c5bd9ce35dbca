import pytest
import stores
from helpers import by_text


@pytest.mark.parametrize("make", [stores.continuity_export, stores.continuity_database])
def test_a_user_wide_store_needs_a_project_and_stays_personal(project, memory, source, make):
    path = make(source)
    assert "(farm, shop)" in project.refused("import", path)
    assert "skipped 6: it belongs to the project shop" in project.cli(
        "import", path, "--project", "farm"
    )
    found = by_text(memory)
    assert [found[f"Title {n}"].status for n in range(1, 6)] == [
        "archived",
        "live",
        "live",
        "archived",
        "live",
    ]
    assert found["Title 2"].text.endswith("rejected: drip lines\nNext: Dig a trench")
    assert (found["Title 2"].tags, found["Title 4"].sources) == (
        ["decision", "water"],
        [found["Title 2"].id],
    )
    assert project.git("status", "--porcelain") == ""
    memory.undo()
    memory.import_from(path, project="farm", team=True)
    assert [by_text(memory)[title].file for title in ("Title 2", "Title 5")] == [
        "MEMORY.md",
        "CONTEXT.md",
    ]
