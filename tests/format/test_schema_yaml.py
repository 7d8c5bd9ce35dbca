import pytest
from helpers import ids

from memloop.text import dates


def test_a_section_added_to_the_schema_works_at_once(project, memory):
    memory.init()
    added = "  sections:\n    - {name: Risks, max_items: 2, format: '- YYYY-MM-DD | risk'}\n"
    project.write("schema.yaml", project.read("schema.yaml").replace("  sections:\n", added))
    saved = [memory.save("risks", name) for name in ("flood", "fire", "theft")]
    assert ids(memory.compress()) == [saved[0].id]
    assert f"## Risks\n- [{saved[2].id}] {dates.today()} | theft" in memory.brief()


@pytest.mark.parametrize(
    ("schema", "problem"),
    [
        ("hot_layer:\n  sections:\n\t- name: A\n", "schema.yaml:3"),
        ("compression:\n  trigger_chars: lots\n", "schema.yaml:2: trigger_chars must be a number"),
        (
            "hot_layer:\n  sections:\n    - name: A\n    - name: a\n",
            "schema.yaml:4: the section name",
        ),
        ("memloop:\n  format: 3\n", "needs a newer memloop"),
        ("[" * 5000, "schema.yaml"),
    ],
    ids=["tab", "value", "twice", "newer", "deep"],
)
def test_a_broken_schema_names_its_line_and_the_memory_still_arrives(
    project, memory, schema, problem
):
    memory.save("Gotchas", "still here")
    project.write("schema.yaml", schema)
    assert problem in project.refused("save", "Gotchas", "x")
    reply = project.hook("session_start")
    assert "still here" in reply.context
    assert problem in reply.message
