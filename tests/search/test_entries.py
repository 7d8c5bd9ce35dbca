from helpers import ids


def test_a_search_that_matches_very_many_ranks_as_a_filtered_one_does(project, memory):
    project.write(
        "archive.md",
        "## Archived Gotchas\n" + "".join(f"- zebra{' x' * (n % 90)} {n}\n" for n in range(700)),
    )
    memory.retract(memory.save("Gotchas", "zebra zebra").id, "no")
    quick, full = memory.recall("zebra"), memory.recall("zebra", section="Gotchas")
    assert (ids(quick), quick.more) == (ids(full), 691)
