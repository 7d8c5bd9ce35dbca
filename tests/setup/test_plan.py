import json

import pytest
from helpers import posix_only

from memloop import hosts

THEIRS = {
    "theme": "dark",
    "hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "echo mine"}]}]},
}


def everything(project):
    return project.snapshot(".", without=".git")


@pytest.mark.parametrize("host", hosts.NAMES)
@pytest.mark.parametrize("existing", [True, False])
def test_setup_is_shown_repeatable_and_taken_back(project, host, existing):
    if existing:
        project.put(
            hosts.named(host).hooks_file,
            json.dumps({"version": 1, **THEIRS}, indent=4).replace("\n", "\r\n"),
        )
        project.put(".codex/config.toml", '# mine\nmodel = "x"')
    before = everything(project)
    assert "+" in project.cli("setup", host, "--dry-run")
    assert everything(project) == before
    project.cli("setup", host, "--allow")
    assert (project.path / hosts.named(host).skills_folder / "memloop/SKILL.md").exists()
    assert ("echo mine" in (project.path / hosts.named(host).hooks_file).read_text()) == existing
    assert "Nothing to change" in project.cli("setup", host, "--allow")
    project.cli("setup", host, "--remove")
    assert everything(project) == before


def test_allow_rules_are_offered_and_not_added_unasked(project):
    assert "--allow adds: Bash(memloop save:*)" in project.cli("setup", "claude")
    assert "permissions" not in (project.path / ".claude/settings.json").read_text()


def test_a_file_that_is_not_plain_json_is_left_alone(project):
    project.put(".gemini/settings.json", "{\n  a: 1\n}")
    before = everything(project)
    assert "settings.json:2" in project.refused("setup", "gemini")
    assert everything(project) == before


def test_the_shared_skill_stays_while_a_host_uses_it(project):
    for arguments in (["codex"], ["cursor"], ["codex", "--remove"]):
        project.cli("setup", *arguments)
    assert (project.path / ".agents/skills/memloop/SKILL.md").exists()


def test_the_allow_rules_can_be_added_alone(project):
    project.cli("setup", "permissions")
    settings = json.loads((project.path / ".claude/settings.local.json").read_text())
    assert list(settings) == ["permissions"]
    assert "Bash(memloop retract:*)" in settings["permissions"]["allow"]
    project.cli("setup", "permissions", "--remove")
    assert everything(project) == {}


@posix_only
def test_a_link_to_another_file_is_not_written_through(project):
    secrets = project.put(".env", "KEY=1\n")
    link = project.path / ".claude/skills/memloop/SKILL.md"
    link.parent.mkdir(parents=True)
    link.symlink_to(secrets)
    assert "links to .env" in project.refused("setup", "claude")
    assert secrets.read_text() == "KEY=1\n"
