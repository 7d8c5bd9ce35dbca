import random
import re

import pytest
from helpers import Project, bullets, by_text, texts

from memloop import MemloopError

PAGE = """# Shop
## Hosts
### Staging
#### Database
- Port: 8443

**Old (2024):**

Never run these:
- make reset
- make drop

To restore:
1. Stop the workers:

```sh
make stop
```

2. Load the dump

A loose remark.
### Production
- Port: 443
"""


def test_an_entry_stands_under_its_headings_label_sentence_and_step(project, memory):
    project.write("MEMORY.md", PAGE)
    found = {text: entry.context for text, entry in by_text(memory).items()}
    label = ["Staging", "Database", "Old (2024):"]
    assert found["Port: 8443"] == label[:2]
    assert found["make drop"] == [*label, "Never run these:"]
    assert found["Load the dump"] == [*label, "To restore:", "step 2 of 2"]
    assert found["```sh"] == [*label, "To restore:", "step 1 of 2", "Stop the workers:"]
    assert (found["A loose remark."], found["Port: 443"]) == (label, ["Production"])
    assert memory.conflicts() == []
    assert "Never run these: › make drop" in project.cli("recall", "drop")
    assert texts(memory.recall("production port"))[0] == "Port: 443"


def test_a_moved_entry_says_its_context_in_the_file_and_in_a_note(project, memory):
    project.write("MEMORY.md", "## Ops\nNever run these:\n- make reset_all\n- make drop\n")
    reset = by_text(memory)["make reset_all"]
    memory.archive(reset.id)
    assert "- Never run these: › make reset_all <!--" in project.read("archive.md")
    assert "Ops › Never run these: › make reset_all" in project.prompt("try reset_all")
    assert memory.move(reset.id).context == ["Never run these:"]


def test_a_sentence_does_not_leave_its_list_and_a_save_does_not_join_it(project, memory):
    project.write("MEMORY.md", "## Decisions\nChosen:\n- Postgres\n\nRejected:\n1. Mongo\n")
    assert memory.save("Decisions", "2026-01-01 | use Redis").context == []
    assert "1. Mongo\n\n<!-- -->\n\n- 2026-01-01 | use Redis" in project.read("MEMORY.md")
    entries = by_text(memory)
    with pytest.raises(MemloopError, match="introduces 1 entry"):
        memory.retract(entries["Rejected:"].id, "no")
    assert texts(memory.archive(entries["Rejected:"].id)) == ["Rejected:", "Mongo"]
    memory.archive(entries["Postgres"].id)
    assert texts(memory.list()) == ["2026-01-01 | use Redis"]


def test_the_same_line_in_two_places_is_two_entries_even_once_one_is_archived(project, memory):
    project.write("MEMORY.md", "## Releases\n**1.0**\n- Tests pass\n\n**1.1**\n- Tests pass\n")
    for name in ("a.md", "b.md", "deep/c.md"):
        project.write(name, "- Tests pass\n")
    assert len(memory.recall("tests pass")) == 5
    first = next(entry for entry in memory.list() if entry.context == ["1.0"])
    memory.archive(first.id)
    project.write("MEMORY.md", project.read("MEMORY.md") + "\n**1.2**\n- Tests pass\n")
    assert memory.doctor(fix=True)["fixed"] == []
    assert memory.brief().count("Tests pass") == 2
    memory.archive(next(entry for entry in memory.list() if entry.context == ["1.2"]).id)
    assert len(memory.recall("tests pass")) == 6


@pytest.mark.parametrize(
    "spelling", ["2026-03-{:02}", "March {}, 2026", "{} Mar 2026", "{}.03.2026", "2026/3/{}"]
)
@pytest.mark.parametrize("form", ["## Session {}\n- ", "### {}\n- ", "- {}: ", "**{}**\n- "])
@pytest.mark.parametrize("days", [range(1, 29), range(28, 0, -1)])
def test_over_budget_the_newest_stay(project, memory, spelling, form, days):
    lines = [form.format(spelling.format(day)) + f"<{day}> {'x' * 150}\n\n" for day in days]
    project.write("MEMORY.md", "## Log\n" + "".join(lines))
    shown = [int(day) for day in re.findall(r"<(\d+)>", memory.brief(2000))]
    assert len(shown) > 4
    assert sorted(shown) == list(range(29 - len(shown), 29))


def test_shortened_code_is_closed_and_a_table_keeps_its_header(project, memory):
    code = "```sh\n" + "make a-long-target\n" * 300 + "```\n"
    table = "| Host | Port |\n|---|---|\n" + "| a-long-name | 80 |\n" * 300
    project.write("MEMORY.md", f"## Code\n{code}\n## Table\n{table}")
    brief = memory.brief(2000)
    assert len(re.findall(r"(?m)^ *```", brief)) == 2
    assert re.search(
        r"\| Host \| Port \|\n *\|---\|---\|\n(?: *\| a-long-name \| 80 \|\n)+ *\n", brief
    )


def test_a_save_goes_to_the_heading_named_and_retires_no_list(project, memory):
    page = "## Project Context\n- A shop\n## Day 2026-03-01\n- a\n## Day 2026-03-02\n- b\n"
    project.write("MEMORY.md", page)
    memory.save("Day 2026-03-01", "first")
    assert project.read("MEMORY.md").index("first") < project.read("MEMORY.md").index("03-02")
    assert "unknown section" in project.refused("save", "Day 2026-03-03", "third")
    for text in ("one", "two"):
        memory.save("Project Context", text)
    assert sorted(texts(memory.list(section="Project Context"))) == ["A shop", "two"]


def invented(chance):
    """A page, and for each line's mark, the marks of what it stands under."""
    lines, above, lists = [], {}, []
    for s, section in enumerate(["Decisions", "Gotchas", "Runbook"]):
        lines.append(f"\n## {section}")
        heading, label = [], []
        for b in range(chance.randint(2, 5)):
            if chance.random() < 0.3:
                heading, label = [f"H{s}x{b}x"], []
                lines.append(f"\n### {heading[0]}")
            if chance.random() < 0.3:
                label = [f"B{s}x{b}x"]
                lines.append(f"\n**{label[0]}**")
            lead = f"L{s}x{b}x"
            lines.append(f"\n{lead} {chance.choice(['never do these:', 'applies here.'])}")
            is_numbered = chance.random() < 0.4
            lists.append([f"E{s}x{b}x{n}x" for n in range(chance.randint(1, 5))])
            for n, mark in enumerate(lists[-1], 1):
                above[mark] = [*heading, *label, lead]
                lines.append(f"{f'{n}.' if is_numbered else '-'} {mark} {'word ' * 12}")
    return "\n".join(lines) + "\n", above, lists


def check(project, above, lists):
    memory = project.memory
    entries = {e.text.split()[0]: e for e in memory.list(status="all") if e.text.startswith("E")}
    assert entries.keys() == above.keys()
    for mark, entry in entries.items():
        assert all(part in " ".join(entry.context) for part in above[mark]), mark
    for line in project.cli("list", "--status", "all", "--limit", "999").splitlines():
        for mark in re.findall(r"E\dx\dx\dx", line):
            assert all(part in line for part in above[mark]), line
    for budget in (700, 1500, 9000):
        opened = []
        for line in memory.brief(budget).splitlines():
            depth = (len(line) - len(line.lstrip())) // 2
            opened[depth:] = [line]
            for mark in re.findall(r"E\dx\dx\dx", line):
                assert all(part in " ".join(opened) for part in above[mark]), line
    for text in (memory.brief(), project.read("MEMORY.md")):
        for marks in lists:
            places = [text.index(mark) for mark in marks if mark in text]
            assert places == sorted(places)


@pytest.mark.parametrize("seed", range(8))
def test_no_operation_parts_an_entry_from_its_context_or_reorders_a_list(project, memory, seed):
    chance = random.Random(seed)
    page, above, lists = invented(chance)
    project.write("MEMORY.md", page)
    memory.configure("trigger_chars", len(page) * 2 // 3)
    operations = [
        lambda entry: memory.archive(entry.id),
        lambda entry: memory.pin(entry.id),
        lambda entry: memory.confirm(entry.id),
        lambda entry: memory.save(entry.section, f"saved {chance.random()}"),
        lambda entry: memory.compress(fit=True),
        lambda entry: memory.doctor(fix=True),
    ]
    for operation in chance.choices(operations, k=8):
        operation(chance.choice(memory.list(limit=999)))
        check(project, above, lists)

    for name, source in [("folder", "notes"), ("backup", "backup.json")]:
        other = Project.create(project.path.parent / name)
        other.put("notes/page.md", page)
        other.put("backup.json", project.cli("export"))
        other.memory.import_from(other.path / source)
        check(other, above, lists)


def test_steps_that_are_all_written_as_one_are_numbered_in_order(project, memory):
    project.write("MEMORY.md", "## Ops\n1. stop\n1. load\n1. start\n")
    steps = {text: entry.context for text, entry in by_text(memory).items()}
    assert steps == {"stop": ["step 1 of 3"], "load": ["step 2 of 3"], "start": ["step 3 of 3"]}


def test_a_sentence_does_not_reach_past_the_next_label(project, memory):
    project.write("MEMORY.md", "## Ops\nNever run:\n- make drop\n\n**Daily**\n- make test\n")
    assert by_text(memory)["make test"].context == ["Daily"]


def test_a_line_keeps_its_id_when_its_twin_is_far_up_a_large_file(project, memory):
    page = bullets("Archived Gotchas", [f"line {n}" for n in range(500)])
    project.write("archive.md", page)
    memory.list()
    project.write("archive.md", page + "\n**Again**\n- line 250\n")
    twins = [entry for entry in memory.list(status="all") if entry.text == "line 250"]
    assert len({entry.id for entry in twins}) == 2


def test_a_list_that_is_numbered_from_zero_counts_that_step(project):
    project.write("MEMORY.md", "## Operations\n0. Back up\n1. Stop the workers\n2. Migrate\n")
    assert "0. (of 3) Back up" in project.memory.brief()
    assert project.memory.recall("workers")[0].context[-1] == "step 1 of 3"
