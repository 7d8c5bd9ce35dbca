"""What `memloop setup` writes, read by the real Codex."""

import json

from real_host import RealHost, check_brief_and_skill, install


def test_the_brief_skill_and_server_arrive(prepared, project, tmp_path):
    prepared("codex")
    codex = RealHost(
        install("@openai/codex@0.177.3", ".bin/codex"),
        tmp_path / "home",
        project.path,
        DUMMY_KEY="dummy",
    )
    project.put(
        "../home/.codex/config.toml",
        f'[projects.{json.dumps(str(project.path))}]\ntrust_level = "trusted"\n',
    )
    provider = 'model_providers.scripted={name="scripted",base_url="{url}/v1",env_key="DUMMY_KEY"}'
    options = ["-c", provider, "-c", 'model_provider="scripted"', "--dangerously-bypass-hook-trust"]
    check_brief_and_skill(codex.run("exec", *options, "hello").sent())
    assert "serve" in codex.run("mcp", "get", "memloop").output
