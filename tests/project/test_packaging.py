import json
import subprocess
import sys

import pytest
from helpers import ROOT, posix_only, unavailable

import memloop
from memloop import libraries


def read(name):
    return (ROOT / name).read_text("utf-8")


@posix_only
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_runs_outside_the_checkout(project, tmp_path, source):
    def pip(*arguments):
        done = subprocess.run(
            [tmp_path / "venv/bin/python", "-m", "pip", *arguments], capture_output=True, text=True
        )
        if done.returncode:
            unavailable(f"pip failed: {done.stderr[-300:]}")

    if source == "git" and not (ROOT / ".git").exists():
        pytest.skip("this is not a clone")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    if source == "wheel":
        pip("wheel", "--no-deps", "--wheel-dir", tmp_path, ROOT)
    pip("install", *(tmp_path.glob("*.whl") if source == "wheel" else [f"git+{ROOT.as_uri()}"]))
    installed = {"program": [tmp_path / "venv/bin/memloop"]}
    project.cli("save", "Gotchas", "installed", **installed)
    assert all(
        "installed" in project.cli(*command, **installed)
        for command in (["brief"], ["recall", "install"])
    )
    assert "installed" in project.hook("session_start", **installed).context
    project.cli("view", "--no-open", **installed)
    project.cli("setup", "codex", **installed)
    assert str(tmp_path / "venv") in project.git("config", "alias.memloop")
    assert "installed" in project.git("memloop", "brief")
    assert ("mcp extra" if sys.version_info >= (3, 11) else "3.11") in project.refused(
        "serve", **installed
    )


def test_the_manifests_and_requirements_agree():
    portable, claude = (
        json.loads(read("plugin.json")),
        json.loads(read(".claude-plugin/plugin.json")),
    )
    assert portable == {
        "$schema": "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json",
        **claude,
    }
    assert claude["version"] == memloop.__version__
    assert (ROOT / json.loads(read("mcp.json"))["mcpServers"]["memloop"]["command"]).exists()
    assert not (ROOT / ".mcp.json").exists()  # Claude Code would start the server
    declared = read("pyproject.toml").replace("; python_version >= '3.11'", "")
    assert all(json.dumps(wanted) in declared for wanted in libraries.REQUIREMENTS.values())
