import json
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

from helpers import ROOT, Project, Reply, posix_only

from memloop.hosts.base import Hook

pytestmark = posix_only


HOOKS = json.loads((ROOT / "hooks" / "hooks.json").read_text())["hooks"]


def as_host(project, event, root=ROOT, **env):
    payload = json.dumps({"session_id": "one", "cwd": str(project.path)})
    command = HOOKS[event][0]["hooks"][0]["command"]
    return project.run(
        "-c", command, program=["/bin/sh"], stdin=payload, CLAUDE_PLUGIN_ROOT=str(root), **env
    )


def only_tools(tmp_path, *names):
    folder = tmp_path / "tools"
    folder.mkdir()
    for name in ("sh", "mkdir", "mv", "sed", "tr", "awk", *names):
        (folder / name).symlink_to(shutil.which(name))
    return folder


def test_odd_paths_locales_and_a_projects_own_modules(launcher, tmp_path):
    place = tmp_path / "Jo O'Neil 李" / "0.1.0"
    for part in ("bin", "hooks", "memloop", "templates"):
        shutil.copytree(ROOT / part, place / "plugin" / part)
    project = Project.create(place / "project")
    for name in ("json.py", "sqlite3.py", "mistune.py", "memloop/__init__.py", "venv/bin/python3"):
        project.put(name, "#!/bin/sh\nraise SystemExit('imported')").chmod(0o755)
    env = {
        "LC_ALL": "C",
        "PYTHONIOENCODING": "cp1252",
        "PYTHONPATH": str(project.path),
        "VIRTUAL_ENV": str(project.path / "venv"),
    }
    assert "→ ✓ Đội" in project.cli(
        "save", "Gotchas", "→ ✓ Đội", program=[place / "plugin/bin/memloop"], **env
    )
    assert "→ ✓ Đội" in Reply(as_host(project, "SessionStart", place / "plugin", **env)).context
    assert not list(project.path.rglob("__pycache__"))


def test_two_first_starts_at_once_past_a_python_that_only_fails(launcher, project, tmp_path):
    stub = tmp_path / "stub" / "python3"
    stub.parent.mkdir()
    stub.write_text(f"#!/bin/sh\necho tried >> '{tmp_path}/tries'\nexit 49\n")
    stub.chmod(0o755)
    env = {"PATH": f"{stub.parent}:{os.environ['PATH']}", "MEMLOOP_CACHE": str(tmp_path / "cache")}
    with ThreadPoolExecutor() as pool:
        replies = list(pool.map(lambda _: Reply(as_host(project, "SessionStart", **env)), range(2)))
    assert all("empty so far" in reply.context for reply in replies)
    assert (
        len(list((tmp_path / "cache").iterdir())) == 2
    )  # the remembered Python, and one set of libraries
    tries = (tmp_path / "tries").read_text()
    project.cli("status", program=[launcher], **env)
    assert (tmp_path / "tries").read_text() == tries
    assert project.git("status", "--porcelain") == ""


def test_without_the_libraries_one_line_says_so(project, tmp_path):
    project.write("MEMORY.md", "## Gotchas\n- a note\n")
    env = {
        "PATH": str(only_tools(tmp_path)),
        "MEMLOOP_PYTHON": sys.executable,
        "MEMLOOP_CACHE": str(tmp_path / "cache"),
    }
    env.update(PIP_NO_INDEX="1", PIP_FIND_LINKS="")
    reply = Reply(as_host(project, "SessionStart", **env))
    assert "memloop doctor" in reply.message
    assert "MEMORY.md" in reply.context
    assert Reply(as_host(project, "Stop", **env)).data == {}


def test_without_python_one_line_says_so(project, tmp_path):
    env = {"PATH": str(only_tools(tmp_path)), "MEMLOOP_CACHE": str(tmp_path / "cache")}
    assert "no Python" in Reply(as_host(project, "SessionStart", **env)).message


def test_no_hook_command_fails_even_when_the_plugin_has_gone(project, tmp_path):
    assert {as_host(project, event, tmp_path / "gone").returncode for event in HOOKS} == {0}


def test_hooks_on_an_unchanged_store_load_nothing_heavy(launcher, project, memory):
    project.put("src/a.py", "def f(): pass\n")
    memory.save("Gotchas", "see `f` in src/a.py")
    memory.capture("a change")
    memory.brief()
    project.cli("doctor", program=[launcher], MEMLOOP_PYTHON=sys.executable)
    project.hook("session_start")  # the very first one looks around, and asks git
    heavy = {
        "mistune",
        "ruamel",
        "filelock",
        "typing",
        "dataclasses",
        "pathlib",
        "subprocess",
        "argparse",
        "hashlib",
    }
    payload = json.dumps(
        {"cwd": str(project.path), "prompt": "src/a.py", "tool_input": {"file_path": "src/a.py"}}
    )
    for event in Hook:
        done = project.run(
            "-S",
            "-X",
            "importtime",
            ROOT / "hooks" / f"{event}.py",
            program=[sys.executable],
            stdin=payload,
        )
        loaded = {
            line.rpartition("|")[2].strip().partition(".")[0] for line in done.stderr.splitlines()
        }
        assert "memloop" in loaded
        assert not loaded & heavy, event
        assert event != "session_start" or "see `f`" in done.stdout


def test_the_server_gets_a_newer_python_than_the_rest(project, tmp_path):
    tools = only_tools(tmp_path)
    for name, minor in [("python3", 10), ("python3.12", 12)]:
        probed = f'[ $6 -le {minor} ] && printf %s "$0"'
        answer = f"case $5 in *find_python.py) {probed};; *) echo {name};; esac"
        (tools / name).write_text(f"#!/bin/sh\n{answer}\n")
        (tools / name).chmod(0o755)
    env = {"PATH": str(tools), "MEMLOOP_CACHE": str(tmp_path / "cache")}
    chosen = [
        project.cli(verb, program=[ROOT / "bin/memloop"], **env) for verb in ("list", "serve")
    ]
    assert chosen == ["python3\n", "python3.12\n"]
