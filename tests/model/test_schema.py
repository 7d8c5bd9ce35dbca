import json
import random

import pytest
from helpers import ids

from memloop import MemloopError, Memory

SCOPES = ["team", "team/core", "team/core/auth", "team/core-secrets", "ops", "team/cor_"]


def restricted(project, read, write):
    project.write("schema.yaml", json.dumps({"grants": {"bot": {"read": read, "write": write}}}))
    return Memory.open(project.path, principal="bot")


@pytest.mark.parametrize("seed", range(8))
def test_a_principal_sees_what_it_would_if_nothing_else_existed(project, memory, seed):
    chance = random.Random(seed)
    granted = chance.sample(SCOPES[1:], 2)
    bot = restricted(project, granted[:1], granted[1:])
    project.put("a.py", "x = 1\n")
    hidden = []
    for n, scope in enumerate(SCOPES * 2):
        earlier = ids(memory.list(scope=scope))[:1]
        entry = memory.save(
            "Gotchas",
            f"port of a.py is {80 + n % 3}",
            scope=scope,
            tags=[f"tag{n}"],
            sources=earlier,
        )
        hidden += [entry.id] * (not any(f"{scope}/".startswith(f"{top}/") for top in granted))
    project.put("a.py", "x = 2\n")

    def view():
        own = ids(bot.list())
        around = [[(e.id, e.status) for e in bot.trace(id) + bot.related(id)] for id in own]
        found = [
            bot.recall("port", limit=1).more,
            {*ids(bot.recall("port", limit=99))},
            ids(bot.conflicts()),
            ids(bot.stale()),
        ]
        return (
            own,
            [*map(set, around)],
            found,
            bot.brief(),
            bot.bundle(),
            bot.tags(),
            bot.status(),
            len(bot.export()["entries"]),
        )

    before = view()
    assert before[0]
    for id in dict.fromkeys(hidden):
        with pytest.raises(MemloopError, match="no entry"):
            bot.show(id)
        memory.purge(id)
    assert view() == before


def test_every_write_needs_a_grant(project, memory):
    bot = restricted(project, ["team"], ["team/core"])
    theirs, ours = (
        memory.save("Gotchas", "theirs", scope="team/core-secrets"),
        bot.save("Gotchas", "ours", scope="team/core/auth"),
    )
    before = project.snapshot()
    for attempt in (
        lambda: bot.save("Gotchas", "unscoped"),
        lambda: bot.save("Gotchas", "x", scope="team/core", supersedes=theirs.id),
        lambda: bot.move(theirs.id, scope="team/core"),
        lambda: bot.move(ours.id, scope="team"),
        lambda: bot.retract(theirs.id, "x"),
        lambda: bot.purge(ours.id),
        lambda: bot.configure("trigger_chars", 5),
        bot.undo,
    ):
        with pytest.raises(MemloopError, match="may not"):
            attempt()
    assert project.snapshot() == before
    assert ours.author == "bot"
    assert "unknown principal" in project.refused("list", "--as", "nobody")
