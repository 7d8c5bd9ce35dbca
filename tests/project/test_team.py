"""Three clones, long entries, and every way in which git joins their work."""

import random

import pytest
from helpers import Project

BODIES = ["", "\n```sh\nmake clean\nmake test\n```", "\n- a\n- b\n- c\n- d\n- e\nthat is all"]
WAYS = ["merge", "rebase", "squash", "cherry-pick", "stash", "revert"]


class Team:
    def __init__(self, origin, seed, branch_files):
        self.chance = random.Random(seed)
        self.branch_files = branch_files
        self.saved = {}
        self.retired = set()
        self.count = 0
        self.record(origin.memory.save("Gotchas", "the first"))
        origin.memory.configure("branch_files", branch_files)
        origin.commit()
        origin.git("config", "receive.denyCurrentBranch", "updateInstead")
        self.origin = origin
        self.clones = [origin.clone(name) for name in ("one", "two", "three")]
        for clone in self.clones:
            if branch_files:  # as on GitHub
                clone.put(".git/info/attributes", "*.md merge=text\n")
            clone.memory.save("Current State", "PERSONAL state")

    def record(self, entry):
        self.saved[entry.id] = entry.text

    def work(self, clone):
        """One write, or two. Returns the ids that it added, and those that it retired."""
        added, retired = [], []
        for _ in range(self.chance.choice([1, 2])):
            self.count += 1
            text = f"note {self.count}{self.chance.choice(BODIES)}"
            live = sorted(e.id for e in clone.memory.list() if e.id in self.saved)
            target = self.chance.choice(live) if live else None
            action = self.chance.choice(["save", "save", "correct", "retract"]) if live else "save"
            if action == "retract":
                clone.memory.retract(target, "wrong")
            else:
                supersedes = [target] if action == "correct" else []
                entry = clone.memory.save("Gotchas", text, supersedes=supersedes)
                self.record(entry)
                added.append(entry.id)
            if action != "save":
                retired.append(target)
        clone.memory.checkpoint("PERSONAL note")
        self.retired.update(retired)
        return added, retired

    def round(self, number):
        """Each clone starts from the same commit, and then each lands its work in turn."""
        ways = [self.chance.choice(WAYS) for _ in self.clones]
        for clone, way in zip(self.clones, ways):
            clone.git("pull", "--ff-only")
            clone.git("checkout", "-b", f"work{number}")
            if way == "revert":
                self.save_and_take_back(clone)
            self.work(clone)
            if way != "stash":
                clone.commit()
        for clone, way in zip(self.clones, ways):
            self.land(clone, way, f"work{number}")

    def save_and_take_back(self, clone):
        self.count += 1
        clone.memory.save("Gotchas", f"reverted {self.count}{BODIES[1]}")
        clone.commit()
        clone.git("revert", "--no-edit", "HEAD")

    def land(self, clone, way, branch):
        if way == "stash":
            clone.git("stash", "-u")
        clone.git("checkout", "main")
        clone.git("pull", "--ff-only")
        if way == "rebase":
            clone.git("rebase", "main", branch)
            clone.git("checkout", "main")
        clone.git(
            *{
                "squash": ["merge", "--squash", branch],
                "cherry-pick": ["cherry-pick", "--keep-redundant-commits", branch],
                "stash": ["stash", "pop"],
            }.get(way, ["merge", "--no-edit", branch])
        )
        clone.git("branch", "-D", branch)
        clone.commit()
        if not self.branch_files:
            assert clone.memory.doctor(fix=True)["problems"] == []
        elif self.chance.random() < 0.3:
            self.work(clone)
            clone.memory.compress()
            assert list(clone.folder.glob("pending/*.md")) == []
        clone.commit()
        clone.git("push")

    def check(self, clone):
        team = [e for e in clone.memory.list(status="all") if e.file != "CONTEXT.md"]
        assert {entry.id: entry.text for entry in team} == self.saved
        live = {entry.id for entry in team if entry.status in ("live", "contested")}
        assert live == set(self.saved) - self.retired
        assert clone.memory.doctor()["problems"] == []


@pytest.mark.parametrize("branch_files", [False, True])
@pytest.mark.parametrize("seed", [0, 1, 2, 11])  # 0 and 11 splice an entry that came by a squash
def test_nothing_is_lost_revived_or_leaked(project, seed, branch_files):
    team = Team(project, seed, branch_files)
    for number in range(3):
        team.round(number)
        team.check(Project(team.origin.path))
    for clone in team.clones:
        clone.git("pull", "--ff-only")
        team.check(clone)
        assert "PERSONAL state" in clone.memory.brief()
        assert "PERSONAL" not in clone.git("log", "--all", "--reflog", "--patch")
