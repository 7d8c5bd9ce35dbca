import os
import subprocess

import pytest
from helpers import LAUNCHER, ROOT, TEST_CACHE, Project, unavailable

_OURS = (
    "MEMLOOP",
    "MAGNUM_MEMORY",
    "CLAUDE",
    "CODEX",
    "GIT_DIR",
    "GIT_WORK",
    "GIT_INDEX",
    "NO_COLOR",
    "PYTHONDONTWRITEBYTECODE",  # with it, each process that a test starts compiles the package anew
)
_GIT_CONFIG = """
[user]
name = Test Author
email = test@example.com
[init]
defaultBranch = main
[maintenance]
auto = false
[gc]
auto = 0
"""


@pytest.fixture(autouse=True)
def _isolated(monkeypatch, tmp_path):
    """No test sees the developer's settings, git identity or agent session."""
    for name in [name for name in os.environ if name.startswith(_OURS)]:
        monkeypatch.delenv(name)
    config = tmp_path / "gitconfig"
    config.write_text(_GIT_CONFIG)
    monkeypatch.setenv("GIT_TEMPLATE_DIR", str(ROOT / "tests" / "support" / "git-template"))
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    for name in ("MEMLOOP_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
        monkeypatch.setenv(name, str(tmp_path / name.lower()))


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "project")


@pytest.fixture
def memory(project):
    return project.memory


@pytest.fixture
def launcher(monkeypatch):
    """The real launcher, with its libraries in a cache that the test run shares."""
    monkeypatch.setenv("MEMLOOP_CACHE", str(TEST_CACHE / "libraries"))
    done = subprocess.run(
        ["sh", LAUNCHER, "doctor"], cwd=TEST_CACHE.anchor, capture_output=True, text=True
    )
    if done.returncode:
        unavailable(f"the launcher could not install its libraries: {done.stderr}")
    return str(LAUNCHER)


@pytest.fixture
def repo(project):
    for name in ("a.py", "b.py", "c.py", "d.py"):
        project.put(name, f"def {name[0]}():\n    return '{name}'\n")
    project.commit()
    return project


@pytest.fixture
def source(tmp_path):
    return tmp_path / "source"
