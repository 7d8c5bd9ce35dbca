import stores
from helpers import texts


def test_change_memory(memory, source):
    memory.import_from(stores.change_memory(source))
    (change,) = memory.changes()
    assert change.text == (
        "fix: Seal the valve. | reason: it dripped | modified: а.py | risks: May stick. | "
        "tests: make wet"
    )
    assert memory.patch(change.id) == "diff --git a/v b/v\n+sealed\n"
    assert memory.recall("hose")[0].status == "archived"
    assert [texts(memory.list(section=name)) for name in ("Active Goals", "Gotchas")] == [
        ["buy washers"],
        ["No glue"],
    ]
