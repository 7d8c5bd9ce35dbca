from helpers import texts

from memloop.text import dates


def test_a_batch_is_all_or_none(project, memory):
    old = memory.save("Current State", "old state")
    batch = (
        "## Gotchas\n- one <!-- tag:a -->\n## Current State\n"
        f"- new state <!-- supersedes:{old.id} -->\n"
    )
    assert "did you mean 'Decisions'" in project.refused(
        "save", "-", stdin=batch + "## Decisons\n- two\n"
    )
    assert "from 0 to 1" in project.refused(
        "save", "-", stdin=batch + "- two <!-- confidence:7 -->\n"
    )
    assert texts(memory.list()) == ["old state"]
    saved = project.json("save", "-", stdin=batch + "## Checkpoint Log\n### title\n- a\n- b\n")
    assert [(e["text"], e["tags"]) for e in saved] == [
        ("one", ["a"]),
        ("new state", []),
        ("title\n- a\n- b", []),
    ]
    assert memory.show(old.id).status == "superseded"


def test_a_batch_takes_the_values_that_flags_do_and_names_a_mistyped_option(project, memory):
    (entry,) = memory.save_batch("## Gotchas\n- a <!-- expires:30d confidence:low -->\n")
    assert (entry.expires, entry.confidence) == (dates.days_from_now(30), 0.3)
    assert "did you mean 'tag'" in project.refused(
        "save", "-", stdin="## Gotchas\n- b <!-- tags:x -->\n"
    )
