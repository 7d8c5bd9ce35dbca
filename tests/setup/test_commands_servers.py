import pytest
import tomlkit

THEIRS = [
    'mcp_servers = { other = { command = "x" } } # mine\n[tui]\na = 1\n',
    '[mcp_servers]\nother = { command = "x" }\n\n[tui]\na = 1\n',
    'mcp_servers.other.command = "x"\n[tui]\na = 1\n',
    '\ufeff# mine\r\n[mcp_servers.other]\r\ncommand = "x"\r\n\r\n[tui]\r\na = 1',
]


@pytest.mark.parametrize("text", THEIRS)
def test_codexs_settings_keep_their_meaning_in_any_form(project, text):
    def parsed():
        return tomlkit.parse(path.read_text("utf-8-sig")).unwrap()

    path = project.put(".codex/config.toml", text)
    before = parsed()
    project.cli("setup", "codex")
    after = parsed()
    assert "MEMLOOP_HOME" in after["mcp_servers"].pop("memloop")["env_vars"]
    assert after == before
    assert "Nothing to change" in project.cli("setup", "codex")
    project.cli("setup", "codex", "--remove")
    assert "".join(path.read_text("utf-8").split()) == "".join(text.split())


def test_settings_that_are_not_toml_are_left(project):
    project.put(".codex/config.toml", "[broken\n")
    assert "not valid TOML" in project.refused("setup", "codex")
