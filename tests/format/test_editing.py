import random

import pytest
from helpers import ids, texts
from samples import BLOCKS, HOSTILE, second_opinion


def is_one_insertion(before, after):
    start = next(
        (at for at, pair in enumerate(zip(before, after)) if pair[0] != pair[1]), len(before)
    )
    return after.endswith(before[start:]) and len(after) > len(before)


def test_a_save_into_a_long_file_changes_no_other_byte(project, memory):
    before = (
        "# M\n\n## Gotchas\n"
        + "".join(f"* rule __{n}__  \n" for n in range(750))
        + "\n## Other\ntext\n"
    )
    project.write("MEMORY.md", before)
    entry = memory.save("gotchas", "new one")
    assert is_one_insertion(before, project.read("MEMORY.md"))
    assert f"* rule __749__  \n* new one <!-- id:{entry.id} " in project.read("MEMORY.md")


@pytest.mark.parametrize(
    "before",
    [
        "\ufeff## Gotchas\n- old\n",
        "## Gotchas\r\n- old\r\n\r\n## Other\r\n",
        "## Gotchas\r- old\r",
        "## Gotchas\n- old",
        "## Other\n- old",
        "---\nname: [not yaml\n---\n## Gotchas\n- old\n",
        "## Gotchas\r\n- old\n## Other\r\n",
        "- old\n",
        "##\xa0Gotchas\n-\xa0old\n",
        "## 3. ⚠️ **Gotchas** (2026-03-01)\n1. old\n---\n## Other\n",
        "Gotchas\n-------\nold\n",
    ],
)
def test_a_file_is_kept_as_it_was_saved(project, memory, before):
    project.write("MEMORY.md", before)
    entry = memory.save("Gotchas", "new\nsecond line")
    after = project.read("MEMORY.md")
    assert is_one_insertion(before, after)
    assert after.endswith(("\n", "\r")) == before.endswith(("\n", "\r"))
    assert ("\r" in before) == ("new\r" in after)
    assert sorted(texts(memory.list())) == ["new\nsecond line", "old"]
    assert after.replace("in:Gotchas", "").count("Gotchas") == 1
    assert memory.show(entry.id).section == "Gotchas"


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_one_entry_wherever_it_goes(memory, text):
    saved = [
        memory.save(section, text) for section in ("Gotchas", "Project Context", "Current State")
    ]
    saved.append(memory.checkpoint("title", text))
    last = [memory.save("Gotchas", "after"), memory.checkpoint("after")]
    assert texts(saved) == [text, text, text, f"title\n{text}"]
    assert {*ids(memory.list())} == {*ids(saved + last)}
    assert texts(memory.archive(ids(saved))) == texts(saved)
    assert len(memory.list(status="all")) == 6
    assert memory.doctor()["problems"] == []


@pytest.mark.parametrize("seed", range(25))
def test_any_sequence_of_edits_leaves_the_other_entries_and_lines(project, memory, seed):
    chance = random.Random(seed)
    blocks = [chance.choice([*BLOCKS, "## Gotchas", "## Decisions"]) for _ in range(14)]
    typed = "".join(block + chance.choice(["\n", "\n\n"]) for block in ["intro\n", *blocks])
    original = typed.replace("\n", chance.choice(["\n", "\r\n"]))
    project.write("MEMORY.md", original)
    expected = {entry.id: (entry.section, entry.text) for entry in memory.list()}
    for step in range(8):
        before = project.read("MEMORY.md")
        if expected and chance.random() < 0.4:
            for gone in memory.archive(chance.choice(sorted(expected))):  # with any list it opens
                assert (gone.section, gone.text) == expected.pop(gone.id)
        else:
            entry = memory.save(
                chance.choice(["Gotchas", "Decisions"]), f"step {step} {chance.choice(HOSTILE)}"
            )
            expected[entry.id] = (entry.section, entry.text)
            assert is_one_insertion(before, project.read("MEMORY.md"))
        assert {entry.id: (entry.section, entry.text) for entry in memory.list()} == expected
        headings = [
            [k for k, _ in second_opinion(t)].count("heading")
            for t in (before, project.read("MEMORY.md"))
        ]
        assert headings[1] - headings[0] in (0, 1)
    for _ in range(8):
        memory.undo()
    assert project.read("MEMORY.md") == original


def test_a_section_that_runs_newest_first_is_added_to_at_the_top(project, memory):
    project.write("MEMORY.md", "## Decisions\n- 2026-02-01 later\n- 2026-01-01 earlier\n")
    entry = memory.save("Decisions", "newest")
    assert project.read("MEMORY.md").splitlines()[1].startswith(f"- {entry.text}")
    assert ids(memory.list())[0] == entry.id


def test_a_new_entry_stays_out_of_another_tools_region(project, memory):
    project.write(
        "MEMORY.md",
        "## Gotchas\n<!-- BEGIN x -->\n- theirs\n<!-- END x -->\n<!-- BEGIN y -->\n## Y\n",
    )
    memory.save("Gotchas", "ours")
    after = project.read("MEMORY.md")
    assert after.index("END x") < after.index("ours") < after.index("BEGIN y")


def test_a_file_that_ends_in_an_open_fence_is_refused_by_line(project, memory):
    project.write("MEMORY.md", "## Gotchas\n\n```\nnever closed\n")
    assert "line 3" in project.refused("save", "Gotchas", "x")
    assert project.read("MEMORY.md") == "## Gotchas\n\n```\nnever closed\n"
