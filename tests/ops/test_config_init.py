import re

import pytest


@pytest.mark.parametrize("schema", ["software", "research", "writing", "operations"])
def test_each_schema_gives_its_sections(project, memory, schema):
    project.hook("session_start")
    memory.init(schema=schema)
    assert [f"## {name}" for name in memory.status()["sections"]] == re.findall(
        "## .*", project.read("MEMORY.md")
    )
    assert project.git("status", "--porcelain") == ""
