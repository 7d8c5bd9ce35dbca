import pytest

from memloop.places.locate import find_folder
from memloop.state import ProjectLog, Session, UserLog


@pytest.fixture
def folder(project, memory):
    memory.init()
    return find_folder(str(project.path))


@pytest.mark.parametrize("log", [ProjectLog, lambda f: Session(f, "one"), lambda _: UserLog()])
def test_a_topic_is_new_only_once(folder, log):
    assert [log(folder).first_time(topic) for topic in "aab"] == [True, False, True]


def test_old_uses_make_way_and_what_was_said_stays(folder):
    ProjectLog(folder).first_time("import")
    ProjectLog(folder).note_use(map(str, range(4000)))
    log = ProjectLog(folder)
    assert "0" not in log.use_counts()
    assert "3999" in log.use_counts()
    assert log.has_told("import")
