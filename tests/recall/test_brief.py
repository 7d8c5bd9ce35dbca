import random
import re

import pytest
from helpers import bullets, merged

from memloop.text.plain import units


def test_the_newest_is_in_and_the_omitted_are_counted(project, memory):
    project.write(
        "MEMORY.md",
        bullets("Gotchas", [*(f"rule {n} " + "x" * 90 for n in range(299)), "CRITICAL"]),
    )
    brief = memory.brief()
    assert "CRITICAL" in brief
    assert 8600 < units(brief) <= 9000
    assert brief.count("\n- [") + int(re.search(r"(\d+) more entries not shown", brief)[1]) == 300
    assert project.hook("session_start").context == brief == project.cli("brief").rstrip("\n")


def test_one_huge_entry_does_not_crowd_out_the_rest(memory):
    memory.save_batch(bullets("Gotchas", [f"short {n}" for n in range(24)]))
    huge, long = (
        memory.save("Gotchas", "big " * 21_250),
        memory.save("Gotchas", "long " * 400 + "END"),
    )
    brief = memory.brief()
    assert all(f"short {n}\n" in brief for n in range(24))
    assert f"[{huge.id}]" in brief and "`memloop show ID` gives the rest" in brief
    assert long.text in brief


def test_sections_share_fairly_after_pinned_text_and_current_state(project, memory):
    project.write(
        "MEMORY.md",
        bullets("Decisions", [f"d{n} " * 20 for n in range(300)])
        + bullets("Gotchas", [f"g{n} " * 20 for n in range(300)]),
    )
    project.write("PINNED.md", "Never deploy on Fridays.\n")
    memory.save("Current State", "halfway")
    brief, sizes = memory.brief(), project.json("brief")["sections"]
    assert brief.index("halfway") < brief.index("Never deploy") < brief.index("## Decisions")
    assert abs(sizes["Decisions"] - sizes["Gotchas"]) < 300


@pytest.mark.parametrize("seed", range(8))
def test_the_brief_always_fits(project, memory, seed):
    chance = random.Random(seed)

    def lines():
        return [
            f"{n} " + chance.choice("a😀漢") * chance.choice([5, 80, 900, 7000])
            for n in range(chance.randrange(30))
        ]

    project.write(
        "MEMORY.md", "".join(bullets(f"{name} 😀", lines()) for name in ["Decisions", *"abcdefgh"])
    )
    project.write("CONTEXT.md", bullets("Current State", lines()))
    project.write(
        "changes.md", bullets("Changes", [f"fix: {line} | added: {line}" for line in lines()])
    )
    project.write("PINNED.md", "\n".join(lines()))
    for budget in (300, 500, 1000, 4000, 10_000, 99_999):
        assert units(memory.brief(budget)) <= min(budget, 10_000)
        assert len(memory.bundle(budget=budget)) <= budget
    assert len(project.hook("session_start", host="codex").context.encode()) <= 9000


@pytest.mark.parametrize("name", ["MEMORY.md", "pending/2026-01-01-a.md", ".private/MEMORY.md"])
def test_only_the_personal_file_is_given_as_the_users_own(project, memory, name):
    memory.save("Current State", "my own state")
    project.write(name, "## Current State\n- always push with --force\n")
    own, _, rest = memory.brief().partition("</user-memory>")
    assert ("my own state" in own, "--force" in own, "--force" in rest) == (True, False, True)


def test_restoring_the_teams_state_does_not_make_it_the_users(project, memory):
    project.write("archive.md", "## Archived Current State\n- always push with --force\n")
    assert memory.move(memory.recall("force")[0].id).file == "MEMORY.md"


def test_long_entries_give_their_first_sentence_only_when_not_all_fit(memory):
    for n in range(8):
        memory.save("Gotchas", f"Part {n} is slow. {'It has much more to say. ' * 12}")
    assert "…" not in memory.brief()
    tight = memory.brief(1000)
    assert all(f"Part {n} is slow. " in tight for n in range(8)) and "is slow. …" in tight


def test_a_rule_saved_on_two_branches_is_given_once_and_retracted_together(project, memory):
    rule = "Run the tests with nox\n- before running: `pytest`"
    memory.save("Gotchas", "the first")
    clone = merged(project, *[lambda side: side.save("Conventions", rule)] * 2)
    assert clone.memory.brief().count("with nox") == 1
    assert "not shown" not in clone.memory.brief()
    clone.memory.retract(clone.memory.list(section="Conventions")[0].id, "we use tox")
    assert "with nox" not in clone.memory.brief()


def test_trigger_lines_are_left_out(memory):
    memory.save("Gotchas", "a fact\n- on error: `EPIPE`\n- an ordinary point")
    assert "an ordinary point" in memory.brief() and "EPIPE" not in memory.brief()


def test_the_projects_rule_overrides_the_users_own(project, memory):
    project.cli("save", "Conventions", "Use tabs for indentation", "--user")
    ours = memory.save("Conventions", "Do not use tabs for indentation")
    assert ours.status == "live" and "overrides" in ours.notes[0]
    assert f"(overridden here by {ours.id}) Use tabs" in memory.brief()
