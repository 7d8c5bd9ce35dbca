"""A model of what must be true, checked after each step of a random walk through every layer."""

import os
import random
import shutil
import sqlite3
from contextlib import closing
from dataclasses import dataclass, replace

import pytest
from helpers import Project, bullets, edit

from memloop import Memory
from memloop.index.database import FILE_NAME
from memloop.places import locate
from memloop.store.destination import Destination

SEEDS = range(*map(int, os.environ.get("WALK_SEEDS", "0,6").split(",")))
STEPS = 30
TYPED = (
    "## Gotchas\n\nTo restore:\n\n1. mark1x stop\n2. mark2x drop\n3. mark3x load\n\n<!-- -->\n\n"
)
INDEX_QUERIES = [
    "SELECT file, written_id, id, shown, status, section, rank, text, fields FROM copies",
    "SELECT file, id, type, term FROM terms JOIN copies USING (row)",
    """SELECT x.id, y.id, key FROM disputes
        JOIN copies x ON x.row = one JOIN copies y ON y.row = other""",
]
# Every method that writes to an entry by its id.
VERBS = {
    "save": lambda m, id: m.save("Decisions", "whisper corrected", supersedes=id, reason="whisper"),
    "save_batch": lambda m, id: m.save_batch(f"## Gotchas\n- whisper <!-- supersedes:{id} -->"),
    "done": lambda m, id: m.done(id, "whisper of an outcome"),
    "edit": lambda m, id: m.edit(id, "whisper reworded"),
    "pin": lambda m, id: m.pin(id),
    "unpin": lambda m, id: (m.pin(id), m.unpin(id)),
    "confirm": lambda m, id: m.confirm(id),
    "archive": lambda m, id: (m.archive(id), m.compress(), m.move(id)),
    "retract": lambda m, id: m.retract(id, "whisper of a reason"),
    "move": lambda m, id: m.move(id, section="Conventions", scope="whisper"),
    "merge": lambda m, id: m.merge([id, m.save("Active Goals", "whisper too", personal=True).id]),
    "undo": lambda m, id: (m.retract(id, "whisper"), m.undo()),
    "purge": lambda m, id: m.purge(id),
}


@dataclass(frozen=True)
class Known:
    """What the model knows of the entry whose text has one mark."""

    is_retired: bool = False
    is_secret: bool = False  # git must never see it
    is_the_teams: bool = True  # it is in the team's files, and must stay there
    is_personal: bool = False  # so not even leaving private mode shares it


class Walk:
    def __init__(self, project, monkeypatch, seed):
        self.chance = random.Random(seed)
        self.project = project
        self.monkeypatch = monkeypatch
        self.known = {f"mark{n}x": Known() for n in (1, 2, 3)}
        self.erased = set()
        self.count = 3
        self.can_undo = True
        self.is_private = False

        padding = 450 if seed % 3 == 2 else 0
        lines = [f"pad p{n} <!-- id:p{n} at:2026-01-01T00:00:00Z -->" for n in range(padding)]
        self.padding = padding
        project.write("MEMORY.md", TYPED + bullets("Notes", lines))
        project.memory.configure("branch_files", seed % 2)
        project.memory.configure("trigger_chars", 10**6)
        self.package = Project(project.put("packages/api/a.txt", "").parent)
        self.package.memory.init(here=True)
        self.package.memory.save("Gotchas", "the package's first")
        project.commit()
        project.git("worktree", "add", "--detach", "../work")
        self.work = Project(project.path.parent / "work")

    @property
    def memory(self):
        return self.project.memory

    def new_mark(self, **known):
        self.count += 1
        self.known[f"mark{self.count}x"] = Known(**known)
        return f"mark{self.count}x"

    def for_the_team(self):
        return self.new_mark(is_secret=self.is_private, is_the_teams=not self.is_private)

    def for_me(self):
        return self.new_mark(is_secret=True, is_the_teams=False, is_personal=True)

    def entries(self):
        found = self.memory.list(status="all", limit=10**6) + self.package.memory.list(status="all")
        return {(entry.id, entry.status): entry for entry in found}.values()

    def pick(self, memory=None):
        """One of the root's current entries, with its mark."""
        entries = (memory or self.memory).list(limit=10**6)
        marked = [(e.text.split()[0], e) for e in entries if e.text.startswith("mark")]
        marked = [(mark, e) for mark, e in marked if not e.to_dict().get("memory")]
        marked = [(mark, e) for mark, e in marked if e.section != "Checkpoint Log"]
        return self.chance.choice(sorted(marked, key=lambda m: m[0])) if marked else (None, None)

    def retire(self, mark):
        """A merge can have made two entries of one, and then the other is retired too."""
        for twin in self.memory.list(limit=10**6):
            if twin.text.startswith(mark):
                self.memory.retract(twin.id, "as its twin was")
                self.can_undo = False
        self.known[mark] = replace(self.known[mark], is_retired=True)

    # Writes

    def save(self):
        body = self.chance.choice(["", "", "\n- a\n- b"])
        self.memory.save("Gotchas", f"{self.for_the_team()} saved{body}")

    def save_state(self):
        self.memory.save("Current State", self.for_me())

    def save_for_me(self):
        self.memory.save("Gotchas", f"{self.for_me()} is mine", personal=True)

    def retract(self):
        mark, entry = self.pick()
        if entry:
            self.memory.retract(entry.id, "wrong")
            self.retire(mark)

    def correct(self):
        mark, entry = self.pick()
        if entry and entry.section == "Gotchas":
            new = self.for_me() if self.known[mark].is_personal else self.for_the_team()
            self.memory.save("Gotchas", f"{new} corrected", supersedes=entry.id)
            self.retire(mark)

    def reword(self):
        _, entry = self.pick()
        if entry:
            self.memory.edit(entry.id, f"{entry.text.split()[0]} edited {self.chance.random()}")

    def pin(self):
        _, entry = self.pick()
        if entry:
            self.memory.pin(entry.id)

    WRITES = (save, save, save_state, save_for_me, retract, correct, reword, pin)

    # Steps

    def write(self):
        before = dict(self.known), self.project.snapshot()
        self.chance.choice(self.WRITES)(self)
        if self.project.snapshot() != before[1]:
            return before[0]
        return None

    def write_and_undo(self):
        self.memory.compress()  # so that the write has nothing held to take along
        self.can_undo = True
        if (before := self.write()) and self.can_undo:
            self.memory.undo()
            self.erased |= self.known.keys() - before.keys()
            self.known = before

    def save_elsewhere(self):
        if self.chance.random() < 0.5:
            self.package.memory.save("Gotchas", f"{self.for_the_team()} in a package")
        else:
            mark = self.new_mark(is_secret=True, is_the_teams=False)
            Memory.open(self.project.path, user=True).save("Conventions", mark)

    def write_in_a_sandbox(self):
        """Only the worktree and `.git` can be written there, so the rest is held."""
        with self.monkeypatch.context() as confined:
            confined.setattr(locate, "is_confined_to_worktree", lambda folder: True)
            confined.setattr(Destination, "can_write", lambda _, file: file.is_held)
            self.work.memory.checkpoint(self.new_mark(is_secret=True, is_the_teams=False))
            self.work.memory.save(
                "Gotchas", f"{self.new_mark(is_secret=self.is_private, is_the_teams=False)} held"
            )

    def type_a_line(self):
        mark = self.new_mark()
        edit(self.project, "## Notes\n", f"## Notes\n- {mark} typed\n")

    def edit_by_hand(self):
        old, new = self.chance.choice(
            [
                ("To restore", "To restore it"),
                (" saved <!--", " saved, and saved <!--"),
                ("## Notes\n", "\n## Notes\n"),
            ]
        )
        edit(self.project, old, new)

    def join_branches(self):
        git = self.project.git
        self.project.commit()
        git("branch", "side")
        for branch in self.chance.sample(["side", "main"], 2):
            git("checkout", branch)
            for _ in range(2):
                self.chance.choice([self.write, self.write, self.edit_by_hand])()
            self.project.commit()
        git("checkout", "main")
        if self.chance.random() < 0.5:
            git("rebase", "main", "side")
            git("checkout", "main")
        git("merge", "--no-edit", "side")
        git("branch", "-D", "side")
        if any("spliced" in problem for problem in self.memory.doctor()["problems"]):
            self.fix()

    def clean(self):
        self.project.commit()
        self.project.git("clean", "-xdf")
        self.chance.choice([self.save, self.save_state, lambda: None])()
        self.fix()

    def switch_privacy(self):
        self.project.commit()
        self.memory.compress()
        self.is_private = not self.is_private
        self.memory.init(private=self.is_private)
        for entry in self.entries() if not self.is_private else ():
            mark = entry.text.split()[0]
            if (
                mark in self.known
                and entry.section == "Gotchas"
                and not self.known[mark].is_personal
            ):
                self.known[mark] = replace(self.known[mark], is_secret=False)

    def purge(self):
        mark, entry = self.pick()
        if entry and not any(e.text.startswith(mark) and e.id != entry.id for e in self.entries()):
            self.memory.purge(entry.id)
            del self.known[mark]
            self.erased.add(mark)
            assert self.project.holds(mark) == []

    def fix(self):
        assert self.memory.doctor(fix=True)["problems"] == []

    def compress(self):
        self.memory.compress()

    def use_a_personal_entry(self, verb=None):
        """Whatever a verb is given to say of a personal entry is personal too."""
        goal = self.memory.save("Active Goals", "whisper of mine", personal=True)
        (verb or self.chance.choice(list(VERBS.values())))(self.memory, goal.id)

    STEPS = (
        *(write, write, write, write_and_undo, save_elsewhere, write_in_a_sandbox),
        *(type_a_line, edit_by_hand, join_branches, join_branches),
        *(clean, switch_privacy, purge, fix, compress, use_a_personal_entry),
    )

    # What must hold

    def check(self):
        entries = self.entries()
        assert sum(entry.text.startswith("pad ") for entry in entries) == self.padding
        marks = {entry.text.split()[0] for entry in entries}
        live = {e.text.split()[0] for e in entries if e.status in ("live", "contested")}
        self.project.git("add", "-A")
        in_git = self.project.git("grep", "--cached", "-oh", "mark[0-9]*x\\|first").split()
        assert not self.project.try_git("grep", "--cached", "whisper")
        assert "whisper" not in self.project.git("ls-files")
        self.project.git("reset", "--quiet")
        for mark, known in self.known.items():
            assert mark in marks, f"{mark} is lost"
            assert (mark in live) != known.is_retired, f"{mark} has the wrong status"
            assert not (known.is_secret and mark in in_git), f"git can see {mark}"
            assert not known.is_the_teams or mark in in_git, f"the team has lost {mark}"
        assert not marks & self.erased
        self.check_the_index()

    def check_the_index(self):
        """The index that was kept up is put back afterwards, so that a fault in it can build up."""
        self.memory.list(limit=1)
        path = self.project.folder / ".local" / FILE_NAME
        kept_up = dump(path)
        aside = self.project.path.parent / "index"
        shutil.move(path, aside)
        self.memory.list(limit=1)
        assert dump(path) == kept_up
        shutil.move(aside, path)


def dump(path):
    with closing(sqlite3.connect(path)) as db:
        return [sorted(db.execute(query)) for query in INDEX_QUERIES]


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_is_lost_revived_or_leaked_where_features_meet(project, monkeypatch, seed):
    walk = Walk(project, monkeypatch, seed)
    for _ in range(STEPS):
        step = walk.chance.choice(Walk.STEPS)
        print(step.__name__)
        step(walk)
        walk.check()


@pytest.mark.parametrize("mode", ["plain", "branch files", "private"])
def test_no_verb_shows_git_a_personal_entry(project, monkeypatch, mode):
    walk = Walk(project, monkeypatch, seed=int(mode == "branch files"))
    if mode == "private":
        walk.switch_privacy()
    for verb in VERBS.values():
        walk.use_a_personal_entry(verb)
        walk.check()
    walk.switch_privacy()
    walk.check()
