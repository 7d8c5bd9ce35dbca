from memloop.disk import usage
from memloop.disk.locate import find_folder
from memloop.text import dates


def test_the_entry_used_on_most_days_comes_first_and_then_the_latest(project, memory):
    memory.init()
    uses = [(-3, "often"), (-2, "often"), (-1, "earlier"), (0, "latest")]
    log = "".join(f"{dates.days_from_now(day)} shown {id}\n" for day, id in uses)
    project.write(".local/usage.log", log)
    assert list(usage.lately(find_folder(str(project.path)))) == ["often", "latest", "earlier"]
