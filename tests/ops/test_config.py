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


def test_hooks_off_silences_a_project_and_shows_git_nothing(project):
    project.hook("session_start")
    project.cli("config", "hooks", "off")
    assert project.hook("session_start").data == {}
    assert "*" in project.read(".gitignore").split()


def test_hooks_off_keeps_what_was_saved(project, memory):
    memory.checkpoint("halfway")
    project.cli("config", "hooks", "off")
    assert "halfway" in project.read("CONTEXT.md")


def test_hooks_off_for_the_user_holds_until_a_project_turns_them_on(project):
    project.cli("config", "hooks", "off", "--user")
    assert project.hook("session_start").data == {}
    project.cli("config", "hooks", "on")
    assert "created" in project.hook("session_start").message


def test_history_off_says_that_the_records_remain(project):
    assert "history forget --all" in project.cli("config", "history", "off")


def test_a_personal_setting_outlasts_hooks_off_and_git_clean(repo):
    repo.hook("session_start")
    for name, value in [("keep_instructions", "off"), ("hooks", "off"), ("hooks", "on")]:
        repo.memory.configure(name, value)
    repo.git("clean", "-fdx")
    assert not repo.memory.settings()["keep_instructions"]
