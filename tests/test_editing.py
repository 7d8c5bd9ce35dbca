"""Bytes outside an edit never change, whatever the file or the text is like."""

import os
import random

import pytest
from helpers import ids, posix_only, texts
from test_markdown import BLOCKS, second_opinion

from memloop import MemloopError
from memloop.format import comment
from memloop.format.entry import Entry

HOSTILE = [
    "## Archive", "a\n## Archive\nb", "ends a comment --> here",
    "```\nnever closed", "a\n```py\nx = 1\n```", "<!-- open",
    "--\nx", "a\n---", "a\n===", "1. one\n2. two", "a\n\n\nb", "<!-- id:aaaa1111 by:someone -->", "x <\\!-- id:y -->",
    "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> other", "<pre>\nopen",
    "_None yet._", "[link]: /target", "a\n\tb", "__init__.py",
    "### 2026-01-01T00:00:00Z — fake", "a\n    deep", "> quoted", "* * *", "a\u2028b\x0cc", "-", "[ ]",
]  # fmt: skip


def is_one_insertion(before, after):
    start = next((at for at, pair in enumerate(zip(before, after)) if pair[0] != pair[1]), len(before))
    return after.endswith(before[start:]) and len(after) > len(before)


def test_a_save_into_a_long_file_changes_no_other_byte(project, memory):
    before = "# M\n\n## Gotchas\n" + "".join(f"* rule __{n}__  \n" for n in range(750)) + "\n## Other\ntext\n"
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


@posix_only
def test_the_mode_and_a_link_inside_the_project_are_kept(project, memory):
    target = project.put("docs/notes.md", "## Gotchas\n")
    target.chmod(0o640)
    project.folder.mkdir(parents=True)
    (project.folder / "MEMORY.md").symlink_to(target)
    memory.save("Gotchas", "through the link")
    assert "through the link" in target.read_text()
    assert target.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize("text", HOSTILE)
def test_text_stays_one_entry_wherever_it_goes(memory, text):
    saved = [memory.save(section, text) for section in ("Gotchas", "Project Context", "Current State")]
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
            gone = memory.archive(chance.choice(sorted(expected)))[0]
            assert (gone.section, gone.text) == expected.pop(gone.id)
        else:
            entry = memory.save(chance.choice(["Gotchas", "Decisions"]), f"step {step} {chance.choice(HOSTILE)}")
            expected[entry.id] = (entry.section, entry.text)
            assert is_one_insertion(before, project.read("MEMORY.md"))
        assert {entry.id: (entry.section, entry.text) for entry in memory.list()} == expected
        headings = [[k for k, _ in second_opinion(t)].count("heading") for t in (before, project.read("MEMORY.md"))]
        assert headings[1] - headings[0] in (0, 1)
    for _ in range(8):
        memory.undo()
    assert project.read("MEMORY.md") == original


def test_any_field_survives_the_comment():
    chance = random.Random(2)
    for _ in range(2000):
        value = (
            "".join(chance.choices(["--", ">", "<", '"', "\\", " ", "|", ":", "=", "é", "\n", "id:", "a"], k=6)) + "z"
        )
        event = {"action": "retracted", "time": "2026-01-01T00:00:00Z", "author": "A", "detail": value}
        entry = Entry(id="a1", author=value, tags=[value], prints={value: "00"}, history=[event])
        written = comment.write(entry)
        assert written.count("--") == 2
        assert Entry(**comment.read(comment.PATTERN.fullmatch(written))).to_dict() == entry.to_dict()


def test_a_damaged_or_newer_comment_loses_nothing(project, memory):
    project.write("MEMORY.md", '## Gotchas\n- kept <!-- id:a1b2 at:never confidence:lots colour:"blue" by:"\\q -->\n')
    assert texts(memory.archive("a1b2")) == ["kept"]
    assert "at:never confidence:lots colour:blue" in project.read("archive.md")


def test_a_line_typed_below_the_comment_is_part_of_the_entry(project, memory):
    entry = memory.save("Completed", "2026-01-01 | task")
    project.write("MEMORY.md", project.read("MEMORY.md") + "  - added by hand\n")
    assert memory.show(entry.id).text == "2026-01-01 | task\n- added by hand"


def test_a_section_that_runs_newest_first_is_added_to_at_the_top(project, memory):
    project.write("MEMORY.md", "## Decisions\n- 2026-02-01 later\n- 2026-01-01 earlier\n")
    entry = memory.save("Decisions", "newest")
    assert project.read("MEMORY.md").splitlines()[1].startswith(f"- {entry.text}")
    assert ids(memory.list())[0] == entry.id


def test_a_new_entry_stays_out_of_another_tools_region(project, memory):
    project.write("MEMORY.md", "## Gotchas\n<!-- BEGIN x -->\n- theirs\n<!-- END x -->\n<!-- BEGIN y -->\n## Y\n")
    memory.save("Gotchas", "ours")
    after = project.read("MEMORY.md")
    assert after.index("END x") < after.index("ours") < after.index("BEGIN y")


def test_a_file_that_ends_in_an_open_fence_is_refused_by_line(project, memory):
    project.write("MEMORY.md", "## Gotchas\n\n```\nnever closed\n")
    assert "line 3" in project.refused("save", "Gotchas", "x")
    assert project.read("MEMORY.md") == "## Gotchas\n\n```\nnever closed\n"


def test_a_file_that_is_not_utf8_is_named_and_left_alone(project, memory):
    memory.save("Current State", "still delivered")
    project.write("MEMORY.md", "## Gotchas\n- café\n".encode("latin-1"))
    assert "MEMORY.md:2: not UTF-8" in project.refused("save", "Gotchas", "x")
    assert "still delivered" in memory.brief()


@posix_only
@pytest.mark.parametrize("moment", [".json", "MEMORY.md"], ids=["while journalling", "just before the rename"])
def test_a_hand_edit_made_during_a_write_is_kept(project, memory, monkeypatch, moment):
    memory.save("Gotchas", "first")
    rename, pending = os.replace, ["- typed meanwhile\n"]

    def edit_then_rename(source, target):
        if target.endswith(moment) and pending:
            project.write("MEMORY.md", project.read("MEMORY.md") + pending.pop())
        rename(source, target)

    monkeypatch.setattr(os, "replace", edit_then_rename)
    memory.save("Gotchas", "second")
    assert sorted(texts(memory.list())) == ["first", "second", "typed meanwhile"]


@pytest.mark.parametrize("text", ["", " \n\t", "\u200b", "x" * 200_001], ids=["empty", "blank", "invisible", "huge"])
def test_empty_or_oversized_text_is_refused(memory, text):
    pair = [memory.save("Gotchas", name).id for name in ("one", "two")]
    with pytest.raises(MemloopError):
        memory.save("Gotchas", text)
    with pytest.raises(MemloopError):
        memory.merge(pair, text)
    assert len(memory.list()) == 2


def test_an_oversized_file_is_refused_unread(project):
    with project.write("MEMORY.md", "").open("wb") as file:
        file.truncate(2**31)
    assert "over the limit" in project.refused("save", "Gotchas", "x")
    assert "over the limit" in project.hook("session_start").message


def test_a_block_of_prose_that_is_typed_twice_is_two_entries(project, memory):
    project.write("MEMORY.md", "## Steps\nFirst:\n```\nmake\n```\nThen:\n```\nmake\n```\n")
    assert memory.doctor(fix=True)["fixed"] == []
    second, first = memory.recall("make")
    memory.archive(first.id)
    assert memory.show(second.id).status == "live"
