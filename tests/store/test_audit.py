import pytest
from helpers import overrule

from memloop import MemloopError
from memloop.format.editing import Revision
from memloop.store import editor


@pytest.mark.parametrize("comment", ["", " <!-- id:a1 -->"])
def test_a_plan_that_drops_an_entry_is_not_committed(project, memory, monkeypatch, comment):
    project.write("MEMORY.md", f"## Gotchas\n- the only copy{comment}\n")
    (entry,) = memory.list()
    monkeypatch.setattr(Revision, "add", lambda revision, entry: None)
    with pytest.raises(MemloopError, match=f"would lose {entry.id} from MEMORY"):
        memory.archive(entry.id)
    assert memory.show(entry.id).status == "live"


def test_a_plan_that_takes_an_entry_from_the_team_is_not_committed(project, memory, monkeypatch):
    entry = memory.save("Gotchas", "the team's")
    overrule(project, "private")
    monkeypatch.setattr(editor, "_is_left_in_git", lambda *_: False)
    with pytest.raises(MemloopError, match="would lose"):
        memory.archive(entry.id)
    assert project.git("status", "--porcelain") == ""
