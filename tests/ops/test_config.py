import pytest


@pytest.mark.parametrize(
    "schema",
    [
        "# mine\r\ncompression:\r\n    trigger_chars: 8000  # why\r\n",
        "compression: {keep_recent_decisions: 2}  # mine",
        "# mine\n",
    ],
)
def test_config_changes_one_line_of_the_schema(project, schema):
    project.write("schema.yaml", schema)
    assert project.json("config", "trigger_chars", "9,500") == {"trigger_chars": 9500}
    after = project.read("schema.yaml")
    assert after == schema.replace("8000", "9500") if "8000" in schema else "# mine" in after
