import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from memloop import Memory

ROOT = Path(__file__).resolve().parents[2]
LAUNCHER = ROOT / "bin" / "memloop"
MEMLOOP = [sys.executable, str(ROOT / "memloop" / "__main__.py")]
TEST_CACHE = (
    Path(tempfile.gettempdir()) / f"memloop-tests-{os.getuid() if hasattr(os, 'getuid') else 0}"
)
HAS_GIT = shutil.which("git") is not None
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")
needs_git = pytest.mark.skipif(not HAS_GIT, reason="needs git")


def unavailable(reason):
    """In CI, a part that cannot be had is a failure, so that it never goes untested unnoticed."""
    (pytest.fail if os.environ.get("TESTS_REQUIRE_ALL") else pytest.skip)(reason)


def eventually(look):
    """What `look` gives once a background job has made it true."""
    deadline = time.monotonic() + 120
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.1)
    return found


def texts(entries):
    return [entry.text for entry in entries]


def ids(entries):
    return [entry.id for entry in entries]


class Reply:
    def __init__(self, done):
        assert (done.returncode, done.stderr) == (0, "")
        self.data = json.loads(done.stdout or "{}")
        self.message = self.data.get("systemMessage", "")
        self.context = self.data.get("hookSpecificOutput", {}).get("additionalContext", "")
        assert "unexpected" not in self.message


class Project:
    def __init__(self, path):
        self.path = path.resolve()
        self.folder = self.path / ".claude" / "memory"

    @classmethod
    def create(cls, path):
        path.mkdir(parents=True)
        project = cls(path)
        if HAS_GIT:
            project.git("init")
        else:  # enough for memloop, which reads `.git` itself
            project.put(".git/HEAD", "ref: refs/heads/main\n")
        return project

    @property
    def memory(self):
        return Memory.open(self.path)

    def git(self, *arguments):
        if not HAS_GIT:
            pytest.skip("needs git")
        done = subprocess.run(
            ["git", *arguments], cwd=self.path, capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def try_git(self, *arguments):
        """Whether it worked."""
        return not subprocess.run(
            ["git", *arguments], cwd=self.path, capture_output=True
        ).returncode

    def commit(self, message="work"):
        self.git("add", "-A")
        self.git("commit", "--allow-empty", "-m", message)

    def clone(self, name, *options):
        self.git("clone", *options, self.path.as_uri(), str(self.path.parent / name))
        return Project(self.path.parent / name)

    def put(self, name, content):
        path = self.path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def write(self, name, content):
        return self.put(f".claude/memory/{name}", content)

    def read(self, name):
        return (self.folder / name).read_bytes().decode()

    def snapshot(self, below=".claude/memory", without=".local"):
        found = (self.path / below).rglob("*")
        return {
            path: path.read_bytes()
            for path in found
            if path.is_file() and without not in path.parts
        }

    def holds(self, text):
        """The files, those in .local/ too, that have the text."""
        return [
            path.name for path, data in self.snapshot(without="").items() if text.encode() in data
        ]

    def run(self, *arguments, stdin="", program=MEMLOOP, **environment):
        return subprocess.run(
            [*program, *map(str, arguments)],
            cwd=self.path,
            input=stdin,
            env={**os.environ, **environment},
            capture_output=True,
            encoding="utf-8",
            timeout=240,
        )

    def cli(self, *arguments, **options):
        done = self.run(*arguments, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def json(self, *arguments, **options):
        return json.loads(self.cli(*arguments, "--json", **options))

    def refused(self, *arguments, **options):
        done = self.run(*arguments, **options)
        assert done.returncode == 1
        assert done.stderr.count("\n") == 1
        assert "unexpected" not in done.stderr
        return done.stderr

    def hook(self, event, env=None, program=MEMLOOP, host="claude", **payload):
        sent = json.dumps({"session_id": "one", "cwd": str(self.path), **payload})
        return Reply(self.run("hook", event, host, stdin=sent, program=program, **(env or {})))

    def prompt(self, text="go on", **payload):
        return self.hook("user_prompt_submit", prompt=text, **payload).context

    def touch(self, name, tool="Read", **payload):
        return self.hook(
            "post_tool_use",
            tool_name=tool,
            tool_input={"file_path": str(self.path / name)},
            **payload,
        )


def bullets(section, lines):
    return f"## {section}\n" + "".join(f"- {line}\n" for line in lines)


def merged(project, ours, theirs):
    """Do each on a branch of its own, and merge the two in a fresh clone."""
    project.commit("base")
    project.git("branch", "theirs")
    for branch, work in [("theirs", theirs), ("main", ours)]:
        project.git("checkout", branch)
        work(project.memory)
        project.commit(branch)
    clone = project.clone("clone")
    clone.memory.status()  # any use registers the merge driver
    clone.git("merge", "--no-edit", "origin/theirs")
    return clone


def edit(project, old, new):
    project.write("MEMORY.md", project.read("MEMORY.md").replace(old, new))


def by_text(memory):
    return {entry.text.partition("\n")[0]: entry for entry in memory.list(status="all")}


def overrule(project, layer):
    """Commit, and have later writes go to a layer above the team's files."""
    if layer == "branch":
        project.memory.configure("branch_files", "on")
    project.commit()
    if layer == "branch":
        project.git("checkout", "-b", "side")
    else:
        project.memory.init(private=True)


def fold(project, layer):
    """Move what that layer holds into the team's files."""
    if layer == "branch":
        project.memory.compress()
    else:
        project.memory.init(private=False)
