"""What `memloop setup` writes, read by the real hosts."""

import json

import pytest
from real_host import RealHost, install


@pytest.fixture
def prepared(launcher, project, memory):
    """A memory too large for any brief, with the MCP extra installed while there is a network."""
    memory.save_batch("## Gotchas\n" + "".join(f"- entry {n} {'漢' * 60}\n" for n in range(200)) + "- the newest\n")
    project.cli("serve", program=[launcher])
    return lambda host: project.cli("setup", host, program=[launcher])


def check(sent):
    assert "the newest" in sent
    assert "searches all of the memory" in sent
    assert "truncated" not in sent.partition("Project notes from")[2].partition("searches all of the memory")[0]
    assert "memloop/SKILL.md" in sent


def test_codex(prepared, project, tmp_path):
    prepared("codex")
    codex = RealHost(install("@openai/codex@0.177.3", ".bin/codex"), tmp_path / "home", project.path, DUMMY_KEY="dummy")
    project.put("../home/.codex/config.toml", f'[projects.{json.dumps(str(project.path))}]\ntrust_level = "trusted"\n')
    provider = 'model_providers.scripted={name="scripted",base_url="{url}/v1",env_key="DUMMY_KEY"}'
    options = ["-c", provider, "-c", 'model_provider="scripted"', "--dangerously-bypass-hook-trust"]
    check(codex.run("exec", *options, "hello").sent())
    assert "serve" in codex.run("mcp", "get", "memloop").output


def test_gemini(prepared, project, tmp_path):
    prepared("gemini")
    settings = {"GEMINI_API_KEY": "dummy", "GOOGLE_GEMINI_BASE_URL": "{url}", "GEMINI_CLI_TRUST_WORKSPACE": "true"}
    gemini = RealHost(install("@google/gemini-cli@0.72.0", ".bin/gemini"), tmp_path / "home", project.path, **settings)
    own = {"security": {"auth": {"selectedType": "gemini-api-key"}}, "privacy": {"usageStatisticsEnabled": False}}
    project.put("../home/.gemini/settings.json", json.dumps(own))
    sent = gemini.run("--model", "gemini-2.5-flash", "--approval-mode", "yolo", "-p", "hello").sent()
    check(sent)
    assert "memloop_recall" in sent
