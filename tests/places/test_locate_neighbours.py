import pytest
from helpers import Project, texts


@pytest.fixture
def packages(project, memory):
    memory.init()
    return [Project(project.put(f"{name}/package.json", "{}").parent) for name in ("api", "web")]


def test_facts_from_different_packages_do_not_contest_each_other(memory, packages):
    api, web = packages
    api.memory.save("Gotchas", "the port is 8000")
    assert web.memory.save("Gotchas", "the port is 3000").status == "live"
    assert "(in web) the port is 3000" in memory.brief()
    assert web.memory.save("Gotchas", "the port is 4000").status == "contested"


def test_memories_nest(project, memory, packages):
    api, web = packages
    rule = memory.save("Conventions", "every port is registered")
    for package in packages:
        package.memory.init(here=True)
    assert "web" in " ".join(web.memory.save("Gotchas", "the port is 3000").notes)
    api.memory.save("Gotchas", "the port is 8000")
    brief = web.hook("session_start").context
    assert [text in brief for text in ("3000", "registered", "8000")] == [True, True, False]
    assert sorted(texts(web.memory.recall("port"))) == [rule.text, "the port is 3000"]
    assert {row.get("memory") for row in project.json("recall", "port")} == {None, "api", "web"}
    assert "add -C .." in web.refused("retract", rule.id, "no")
