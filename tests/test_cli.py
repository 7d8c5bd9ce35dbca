import os
import subprocess
import sys

import pytest
from helpers import MEMLOOP, ROOT, posix_only, unavailable


def test_usage_errors_exit_2_with_a_suggestion(project):
    done = project.run("recal", "x")
    assert (done.returncode, done.stderr) == (2, "memloop: unknown command 'recal'; did you mean 'recall'?\n")
    assert [project.run(*arguments).returncode for arguments in ([], ["show"], ["list", "--nope"], ["--help"])] == [
        2,
        2,
        2,
        0,
    ]


def test_reading_creates_nothing(project):
    for arguments in (["list"], ["recall", "x"], ["conflicts"], ["stale"], ["changes"], ["compress"]):
        assert project.json(*arguments) == []
    for command in ("status", "brief", "doctor", "tags", "bundle", "export", "config"):
        assert project.json(command)
    assert not project.folder.exists()


def test_options_go_anywhere_and_an_ambiguous_id_is_named(project, tmp_path):
    project.write("MEMORY.md", "## Gotchas\n- one <!-- id:ab1 -->\n- two <!-- id:ab2 -->\n")
    assert "ab1" in project.cli("-C", project.path, "--json", "show", "ab1")
    assert project.json("checkpoint", "title", "--tag", "t", "body")["text"] == "title\nbody"
    assert "--force" in project.cli("save", "Gotchas", "--", "--force")
    assert "give more of the id" in project.refused("show", "ab")
    assert "not a directory" in project.refused("list", "-C", tmp_path / "missing")


@posix_only
@pytest.mark.parametrize(
    ("terminal", "env", "coloured"), [(True, {}, True), (True, {"NO_COLOR": "1"}, False), (False, {}, False)]
)
def test_colour_only_on_a_terminal(project, memory, terminal, env, coloured):
    memory.save("Gotchas", "stored \x1b[31m escape")
    reading, writing = os.openpty() if terminal else os.pipe()
    subprocess.run(
        [*MEMLOOP, "list"], cwd=project.path, stdout=writing, env={**os.environ, "TERM": "xterm", **env}, check=True
    )
    output = os.read(reading, 9999)
    assert (b"\x1b[" in output) == coloured
    assert b"[31m" not in output


def test_a_long_import_shows_progress(project):
    done = project.run("import", project.put("notes.md", "".join(f"- note {n}\n" for n in range(400))))
    assert done.stderr.endswith("Importing 400 of 400\n")


@posix_only
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_it_installs_and_runs_outside_the_checkout(project, tmp_path, source):
    def pip(*arguments):
        done = subprocess.run([tmp_path / "venv/bin/python", "-m", "pip", *arguments], capture_output=True, text=True)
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
    assert all("installed" in project.cli(*command, **installed) for command in (["brief"], ["recall", "install"]))
    assert "installed" in project.hook("session_start", **installed).context
    project.cli("view", "--no-open", **installed)
    assert str(tmp_path / "venv") in project.cli("setup", "codex", **installed)
    assert "mcp extra" in project.refused("serve", **installed) or sys.version_info < (3, 10)
