import json
import os
import shutil
import subprocess
import sys

import pytest
from helpers import ROOT, posix_only, unavailable

from memloop import hosts
from memloop.hosts.base import Shell
from memloop.setup.commands import line

pytestmark = posix_only
PLUGINS = json.loads((ROOT / "hooks/hooks.json").read_text())["hooks"]["Stop"][0]["hooks"][0]


def run(shell, command, **env):
    program = shutil.which(shell, path=f"{os.environ.get('PWSH', '')}:{os.environ['PATH']}")
    if not program:
        unavailable("these lines need PowerShell 7; name its folder in PWSH")
    env = {**os.environ, "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off", **env}
    options = ["-NoProfile", "-NonInteractive"] if shell == "pwsh" else []
    done = subprocess.run(
        [program, *options, "-c", command], input="sent", env=env, capture_output=True, text=True
    )
    assert done.returncode == 0
    return done.stdout


@pytest.fixture
def root(tmp_path):
    """Each launcher in it says what it was given, and fails."""
    place = tmp_path / "Jo O'Neil $x 李"
    (place / "bin").mkdir(parents=True)
    for name in ("memloop", "memloop.cmd"):
        (place / "bin" / name).write_text(f'#!/bin/sh\necho {name} "$@" $(cat)\nexit 2\n')
        (place / "bin" / name).chmod(0o755)
    return place


@pytest.mark.parametrize(
    ("shell", "form"),
    [("sh", Shell.SH), ("sh", Shell.EITHER), ("pwsh", Shell.EITHER), ("pwsh", Shell.POWERSHELL)],
)
def test_each_shell_runs_its_line(root, shell, form):
    assert (
        run(shell, line([f"{root}/bin/memloop", "hook", "stop"], form))
        == "memloop hook stop sent\n"
    )


@pytest.mark.parametrize(("shell", "name"), [("sh", "memloop"), ("pwsh", "memloop.cmd")])
def test_the_plugins_hooks_start_with_or_without_git_bash(root, shell, name):
    assert (
        run(shell, PLUGINS["command"], CLAUDE_PLUGIN_ROOT=str(root)) == f"{name} hook stop sent\n"
    )


def test_setup_from_a_plugins_copy_outlasts_that_copy(launcher, project, tmp_path):
    copy = tmp_path / "plugins" / "cache" / "memloop" / "0.3.0"
    for part in ("bin", "hooks", "memloop", "skills", "templates"):
        shutil.copytree(ROOT / part, copy / part)
    project.cli("setup", "codex", program=["sh", str(copy / "bin" / "memloop")])
    shutil.rmtree(copy)
    hooks = json.loads((project.path / ".codex" / "hooks.json").read_text())["hooks"]
    line = hooks["SessionStart"][0]["hooks"][0]["command"]
    assert "created .claude/memory" in project.cli("-c", line, program=["sh"])


def test_nothing_that_git_would_commit_names_this_machine(project, tmp_path):
    for what in (*hosts.NAMES, "permissions", "sandbox"):
        project.cli("setup", what)
    project.commit()
    assert project.try_git("grep", "memloop hook")
    for path in (ROOT, tmp_path, sys.prefix):
        assert not project.try_git("grep", "--fixed-strings", str(path))
