"""A private copy of an agent host from npm, with a scratch home, a dummy key and only loopback."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from filelock import FileLock
from helpers import TEST_CACHE, unavailable

ISOLATED = ["unshare", "--map-root-user", "--net"]


def install(package, program):
    if (
        not (shutil.which("npm") and shutil.which("unshare"))
        or subprocess.run([*ISOLATED, "true"]).returncode
    ):
        unavailable("a real host needs npm and Linux network namespaces")
    prefix = TEST_CACHE / package.replace("/", "-")
    prefix.mkdir(parents=True, exist_ok=True)
    with FileLock(prefix / "lock"):
        if not (prefix / "installed").exists():
            done = subprocess.run(
                ["npm", "install", "--prefix", prefix, package], capture_output=True, text=True
            )
            if done.returncode:
                unavailable(f"npm could not install {package}: {done.stderr[-200:]}")
            (prefix / "installed").touch()
    (path,) = prefix.glob(f"node_modules/{program}")
    return str(path)


class Turn:
    def __init__(self, result):
        assert result["code"] == 0, result["stdout"][-2000:] + result["stderr"][-2000:]
        self.output, self.requests = result["stdout"], result["requests"]

    def sent(self, request=-1):
        """All the text in one request to the model."""
        return "\n".join(_strings(self.requests[request]))


def _strings(value):
    if isinstance(value, (dict, list)):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _strings(inner)
    elif isinstance(value, str):
        yield value


class RealHost:
    def __init__(self, program, home, cwd, **env):
        home.mkdir(exist_ok=True)
        self.program, self.cwd = program, cwd
        path = f"{Path(shutil.which('node')).parent}:/usr/bin:/bin"
        self.env = {
            "HOME": str(home),
            "PATH": path,
            "LANG": "C.UTF-8",
            "MEMLOOP_CACHE": os.environ["MEMLOOP_CACHE"],
            "MEMLOOP_HOME": os.environ["MEMLOOP_HOME"],
            **env,
        }

    def run(self, *arguments, steps=(), typed=(), talk=None):
        job = {
            "command": [self.program, *map(str, arguments)],
            "cwd": str(self.cwd),
            "env": self.env,
            "steps": steps,
            "typed": typed,
            "talk": talk,
        }
        command = [*ISOLATED, sys.executable, Path(__file__).with_name("turn.py")]
        done = subprocess.run(command, input=json.dumps(job), capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return Turn(json.loads(done.stdout))


class Codex(RealHost):
    def __init__(self, home, project):
        program = install("@openai/codex@0.177.3", ".bin/codex")
        super().__init__(program, home, project.path, DUMMY_KEY="dummy")
        (home / ".codex").mkdir()
        trust = f'[projects.{json.dumps(str(project.path))}]\ntrust_level = "trusted"\n'
        (home / ".codex" / "config.toml").write_text(trust)

    def say(self, prompt, *steps, options=()):
        provider = '{name="scripted",base_url="{url}/v1",env_key="DUMMY_KEY"}'
        options = [*options, "-c", f"model_providers.scripted={provider}"]
        options += ["-c", 'model_provider="scripted"']
        options += ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"]
        return self.run("exec", *options, prompt, steps=steps)


def check_brief_and_skill(sent):
    assert "the newest" in sent
    assert "searches all of the memory" in sent
    assert (
        "truncated"
        not in sent.partition("Project notes from")[2].partition("searches all of the memory")[0]
    )
    assert "memloop/SKILL.md" in sent


def check_triggers(project, say, run):
    """Break each kind of rule through the shell. `say` takes the model's steps for one turn."""
    rules = [
        "Check first\n- before running: `git commit` needs `sort -c app.py` in `*.py`",
        "Ask each time\n- before running: `expr` every time",
        "No Any\n- on adding: `Any` in `*.py`",
        "Generated\n- on editing: `gen/`",
        "Count at the end\n- before finishing: needs `wc`",
    ]
    project.put("app.py", "x = 1\n")
    project.commit()
    for rule in rules:
        project.memory.save("Conventions", rule)
    steps = ["echo 'y = 2' >> app.py", "git commit -am one", "expr 1"]
    steps += ["mkdir gen && echo 'z: Any' > gen/api.py"]
    turn = say(*map(run, steps), "done", run("wc app.py"), "done now")
    assert "`sort -c app.py` has not succeeded since app.py changed" in turn.sent(2)
    assert "this runs `expr`" in turn.sent(3)
    findings = ["gained the line: z: Any", "gen/api.py was changed", "`wc` has not succeeded"]
    assert [text for text in findings if text not in turn.sent(5)] == []
    assert turn.sent().count("`wc` has not succeeded") == 1
    heeded = [rule["text"] for rule in project.memory.rules() if rule["heeded"]]
    assert heeded == rules[-1:]
