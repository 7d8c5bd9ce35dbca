"""Merging by entry, through real git."""

import os
import random
import re

import pytest
from helpers import by_text, edit, merged, texts

from memloop.format.merge import merge
from memloop.model import files

BODIES = ["", "", "\n```sh\nmake clean\nmake test\n```", "\n- a\n- b\n- c\n- d"]
SEEDS = range(*map(int, os.environ.get("MERGE_SEEDS", "0,12").split(",")))
WAYS = ["merge", "rebase", "cherry-pick", "stash"]


def name_of(text):
    return re.search(r"rule\d+", text)[0]


class Side:
    """Edits one branch at random. An entry's name is in its text, and in each of its triggers."""

    def __init__(self, project, chance, first_number):
        self.project, self.chance, self.number = project, chance, first_number
        self.retired = set()
        self.said = {}  # the word that this side last wrote into an entry, by its name
        self.triggered = set()

    def new_name(self):
        self.number += 1
        self.said[f"rule{self.number}"] = f"rule{self.number}"
        return f"rule{self.number}"

    def save(self, _):
        name = self.new_name()
        trigger = self.chance.choice(["", f"\n- before running: `run {name}`"])
        section = self.chance.choice(["Gotchas", "Conventions"])
        self.project.memory.save(section, f"{name} holds{self.chance.choice(BODIES)}{trigger}")

    def type_a_line(self, _):
        edit(self.project, "## Ops\n", f"## Ops\n- {self.new_name()} holds\n")

    def retract(self, entry):
        self.project.memory.retract(entry.id, "wrong")
        self.retired.add(name_of(entry.text))

    def delete_by_hand(self, entry):
        lines = rf"(?m)^- (?:Ops › )?{name_of(entry.text)} .*\n(?:  .*\n)*"
        self.project.write("MEMORY.md", re.sub(lines, "", self.project.read("MEMORY.md")))
        self.retired.add(name_of(entry.text))
        self.said.pop(name_of(entry.text), None)

    def reword(self, entry):
        name, self.number = name_of(entry.text), self.number + 1
        self.said[name] = f"word{self.number}"
        old, new = f"{name} holds", f"{name} holds word{self.number}"
        if self.chance.random() < 0.5:
            edit(self.project, old, new)
        else:
            self.project.memory.edit(entry.id, entry.text.replace(old, new))

    def add_a_trigger(self, entry):
        name = name_of(entry.text)
        lines = rf"(?m)^- (?:Ops › )?{name} .*\n(?:  .*\n)*"
        added = re.sub(
            lines, rf"\g<0>  - on error: `{name} failed`\n", self.project.read("MEMORY.md")
        )
        self.project.write("MEMORY.md", added)
        self.triggered.add(name)

    def pin(self, entry):
        self.project.memory.pin(entry.id)

    def move(self, entry):
        self.project.memory.move(entry.id, section="Gotchas" if entry.section == "Ops" else "Ops")

    STEPS = (save, type_a_line, retract, delete_by_hand, reword, reword, add_a_trigger, pin, move)

    def work(self):
        for step in self.chance.choices(self.STEPS, k=5):
            step(self, self.chance.choice(sorted(self.project.memory.list(), key=lambda e: e.text)))


@pytest.mark.parametrize("seed", SEEDS)
def test_random_edits_on_both_sides(project, memory, seed):
    chance, way = random.Random(seed), WAYS[seed % len(WAYS)]
    project.write("MEMORY.md", "# Memory\n\n<!-- ask about the kiln -->\n\n## Ops\n")
    base, theirs, ours = (Side(project, chance, number) for number in (100, 200, 300))
    for step in [base.save, base.save, base.type_a_line] * 2:
        step(None)
    project.commit()
    project.git("checkout", "-b", "theirs")
    theirs.work()
    project.git(*(["stash"] if way == "stash" else ["commit", "--allow-empty", "-am", "theirs"]))
    project.git("checkout", "main")
    ours.work()
    project.commit()
    project.git(
        *{"stash": ["stash", "pop"], "merge": ["merge", "--no-edit", "theirs"]}.get(
            way, [way, "theirs"]
        )
    )

    retired = ours.retired | theirs.retired
    for _ in range(2):
        live, everything = memory.list(), "\n".join(texts(memory.list(status="all")))
        names = {*base.said, *ours.said, *theirs.said} - retired
        assert {name_of(entry.text) for entry in live} == names
        assert [
            word for side in (ours, theirs) for word in side.said.values() if word not in everything
        ] == []
        for name in (ours.triggered | theirs.triggered) - retired:
            assert f"`{name} failed`" in "\n".join(texts(live))
        for entry in live:
            assert set(re.findall(r"rule\d+", entry.text)) == {name_of(entry.text)}
            assert entry.text.count("```") in (0, 2)
            has_rival = sum(name_of(other.text) == name_of(entry.text) for other in live) > 1
            assert entry.status == "contested" or not has_rival
        assert "ask about the kiln" in project.read("MEMORY.md")
        assert memory.doctor(fix=True)["problems"] == []


def test_an_edit_of_what_the_other_side_archived_is_archived_too(project, memory):
    entry = memory.save("Gotchas", "the port is 8080")
    clone = merged(project, lambda m: m.archive(entry.id), lambda _: edit(project, "8080", "9090"))
    assert by_text(clone.memory)["the port is 9090"].status == "archived"


@pytest.mark.parametrize(
    ("ours", "theirs", "result"),
    [
        ("## A\n- a\n- b\n", "## A\n- a\n- c\n", "## A\n- a\n- b\n- c\n"),
        ("## Alpha\n- a\n", "## A\n- a\n- c\n", "## Alpha\n- a\n- c\n"),
        ("", "## A\n- a\n- c\n", "## A\n- c\n"),
        ("## A\n- a\n\n## B\n- b\n", "## A\n- a\n- c\n", "## A\n- a\n- c\n\n## B\n- b\n"),
        ("## A\n- a\n\n## B\n- b\n", "## A\n- a\n\n## B\n- c\n", "## A\n- a\n\n## B\n- b\n- c\n"),
        ("## A\n- a\n\nTo do:\n- b\n", "## A\n- a\n- c\n", "## A\n- a\n- c\n\nTo do:\n- b\n"),
        ("\ufeff## A\r\n- a\r\n", "## A\n- a\n- c", "\ufeff## A\r\n- a\r\n- c\r\n"),
    ],
)
def test_each_addition_stays_under_its_own_heading(ours, theirs, result):
    assert merge(files.MEMORY, "## A\n- a\n", ours, theirs) == result


def test_a_deleted_sentence_stays_for_a_step_that_the_other_side_added():
    base = "## Ops\n\nTo restore:\n\n1. stop\n"
    assert "To restore:\n\n2. load" in merge(files.MEMORY, base, "## Ops\n", base + "2. load\n")


@pytest.mark.parametrize("driver", ["is not registered", "has been uninstalled"])
def test_without_the_driver_git_gives_markers_which_doctor_resolves(project, memory, driver):
    both = [f"{name}{BODIES[2]}" for name in ("flaky linker", "stale cache")]
    memory.save("Gotchas", "the first")
    project.commit()
    for branch, text in zip(["theirs", "ours"], both):
        project.git("checkout", "-b", branch, "main")
        memory.save("Gotchas", text)
        project.commit()
    line = project.git("config", "merge.memloop.driver").strip()
    project.git("config", "merge.memloop.driver", line.replace("__main__", "gone"))
    if driver == "is not registered":
        project.git("config", "--remove-section", "merge.memloop")
    assert not project.try_git("merge", "theirs")
    assert "<<<<<<<" in project.read("MEMORY.md")
    assert memory.doctor(fix=True)["ok"]
    assert sorted(texts(memory.list())) == [*both, "the first"]


def test_a_file_that_union_spliced_opens_with_all_its_text(project, memory):
    lines = [
        "- flaky linker",
        "- stale cache",
        "  make clean",
        "  one <!-- id:a1 -->",
        "  two <!-- id:a2 -->",
    ]
    project.write("MEMORY.md", "\n".join(["## Gotchas", *lines, ""]))
    found = " ".join(texts(memory.list()))
    assert all(
        words in found for words in ("flaky linker", "stale cache", "make clean", "one", "two")
    )


def test_deleting_a_trigger_line_leaves_the_comment(project, memory):
    entry = memory.save(
        "Conventions", "Start as drafts\n- before running: `gh pr create`", expires="90d"
    )
    edit(project, "  - before running: `gh pr create`\n", "")
    assert (memory.show(entry.id).text, memory.show(entry.id).expires) == (
        "Start as drafts",
        entry.expires,
    )
