import os

import pytest

from memloop.disk.locate import find_folder
from memloop.disk.state import ProjectLog, Session, Use, UserLog
from memloop.text import dates


@pytest.fixture
def folder(project, memory):
    memory.init()
    return find_folder(str(project.path))


@pytest.mark.parametrize("log", [ProjectLog, lambda f: Session(f, "one"), lambda _: UserLog()])
def test_a_topic_is_new_only_once(folder, log):
    assert [log(folder).first_time(topic) for topic in "aab"] == [True, False, True]


def test_uses_that_0_2_noted_still_count(project, folder):
    uses = [(-3, "often"), (-2, "often"), (-1, "earlier")]
    log = "".join(f"{dates.days_from_now(day)} shown {id}\n" for day, id in uses)
    project.write(".local/usage.log", log)
    ProjectLog(folder).note_use(Use.SHOWN, ["latest"])
    assert list(ProjectLog(folder).used_lately()) == ["often", "latest", "earlier"]


def test_what_0_2_has_said_is_not_said_again(project, folder):
    project.write(".local/welcomed", "")
    project.write(".local/suggested-branch-files", "")
    project.put(os.path.join(os.environ["MEMLOOP_HOME"], "history", "told"), "")
    assert not ProjectLog(folder).first_time("import")
    assert not ProjectLog(folder).first_time("branch files")
    assert not UserLog().first_time("history")


def test_old_uses_make_way_and_what_was_said_stays(folder):
    ProjectLog(folder).first_time("import")
    ProjectLog(folder).note_use(Use.SHOWN, map(str, range(4000)))
    log = ProjectLog(folder)
    assert "0" not in log.use_counts()
    assert "3999" in log.use_counts()
    assert log.has_told("import")
