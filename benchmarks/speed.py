"""Times through the launcher, as ratios to `python3 -c "import json"`, with peak memory.

MEMORY.md has enough entries to fill the brief, and history is on. The rows in seconds are single
runs. `benchmarks.semantic_speed` times what `semantic_notes` adds.
"""

from __future__ import annotations

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
import time
import venv
from collections.abc import Callable
from itertools import count
from pathlib import Path
from statistics import median
from typing import NamedTuple

from benchmarks import real
from benchmarks.scratch import LAUNCHER, ROOT, bullets, git, print_table, project, sentence
from memloop import Memory
from memloop.model.past import Said
from memloop.text import dates

# A clean virtual environment, since start-up files in site-packages would flatter every ratio.
_CLEAN = tempfile.TemporaryDirectory()
venv.create(_CLEAN.name, symlinks=True)
PYTHON = os.path.join(_CLEAN.name, "bin", "python")
_ENVIRONMENT = {
    **{name: value for name, value in os.environ.items() if not name.startswith("PYTHON")},
    "MEMLOOP_PYTHON": os.path.realpath(sys.executable),
    "CLAUDE_PLUGIN_ROOT": str(ROOT),
}
_HOOKS = json.loads((ROOT / "hooks" / "hooks.json").read_text())["hooks"]
_serial = count()
_chance = random.Random(7)


class Case(NamedTuple):
    name: str
    command: Callable[[], list[str]]
    stdin: str = ""
    prepare: Callable[[], object] = lambda: None


def timed(command: list[str], where: Path, stdin: str = "") -> float:
    start = time.perf_counter()
    subprocess.run(
        command,
        cwd=where,
        env=_ENVIRONMENT,
        input=stdin.encode(),
        stdout=subprocess.PIPE,
        check=True,
    )
    return time.perf_counter() - start


def peak_megabytes(command: list[str], where: Path, stdin: str) -> float:
    """From a small parent, since a child's peak starts at its parent's size."""
    probe = (
        "import os, sys; pid = os.posix_spawnp(sys.argv[1], sys.argv[1:], os.environ);"
        "print(os.wait4(pid, 0)[2].ru_maxrss, file=sys.stderr)"
    )
    done = subprocess.run(
        [PYTHON, "-S", "-c", probe, *command],
        cwd=where,
        env=_ENVIRONMENT,
        input=stdin,
        capture_output=True,
        text=True,
    )
    return int(done.stderr.split()[-1]) / (2**20 if sys.platform == "darwin" else 2**10)


def measure(case: Case, where: Path, runs: int) -> str:
    ratios = []
    for _ in range(runs):
        case.prepare()
        baseline = timed([PYTHON, "-c", "import json"], where)
        ratios.append(timed(case.command(), where, case.stdin) / baseline)
    case.prepare()
    return f"{median(ratios):.1f}x, {peak_megabytes(case.command(), where, case.stdin):.0f} MB"


def hook_command(event: str) -> list[str]:
    return ["sh", "-c", _HOOKS[event][0]["hooks"][0]["command"]]


def cases(where: Path) -> list[Case]:
    folder = where / ".claude" / "memory"

    def hook(
        name: str, event: str, prepare: Callable[[], object] = lambda: None, **fields: object
    ) -> Case:
        session = {"session_id": event, "transcript_path": str(where / "transcript.jsonl")}
        payload = json.dumps({**session, "cwd": str(where), **fields})
        return Case(name, lambda: hook_command(event), payload, prepare)

    def cli(*arguments: str) -> Callable[[], list[str]]:
        return lambda: [
            LAUNCHER,
            *(a.format(f"{sentence(_chance)} {next(_serial)}") for a in arguments),
        ]

    def append(name: str) -> None:
        with (folder / name).open("a") as file:
            file.write(f"- {sentence(_chance)}\n")

    def pull() -> None:
        caught_up(where)
        for name in ("MEMORY.md", "archive.md"):
            append(name)

    def correction() -> list[str]:
        old = Memory.open(where).list(section="Gotchas", limit=1)[0]
        return cli("save", "Gotchas", "{}", "--supersedes", old.id)()

    def retraction() -> list[str]:
        new = Memory.open(where).save("Gotchas", f"{sentence(_chance)} {next(_serial)}")
        return cli("retract", new.id, "it was wrong")()

    return [
        hook("SessionStart", "SessionStart", source="startup"),
        hook("SubagentStart", "SubagentStart"),
        hook("A prompt that only steers", "UserPromptSubmit", prompt="ok, commit this"),
        hook("A prompt too short to search", "UserPromptSubmit", prompt="fix the typo"),
        hook(
            "A prompt that is searched",
            "UserPromptSubmit",
            prompt=f"why does parseInvoice fail in {sentence(_chance)}?",
        ),
        hook(
            "Reading a file that has no notes",
            "PostToolUse",
            tool_name="Read",
            tool_input={"file_path": str(where / "app.py")},
        ),
        hook("Before a command", "PreToolUse", tool_name="Bash", tool_input={"command": "make"}),
        hook(
            "After a command that succeeded",
            "PostToolUse",
            tool_name="Bash",
            tool_input={"command": "make test | tail"},
            tool_response={"stdout": "12 passed\n" * 50},
        ),
        hook(
            "PostToolUseFailure",
            "PostToolUseFailure",
            tool_name="Bash",
            error="\n".join(f"Error: {sentence(_chance)}" for _ in range(4)),
        ),
        hook("Stop", "Stop"),
        Case("`recall`, three common words", cli("recall", "invoice", "webhook", "timeout")),
        Case("`recall --all`", cli("recall", "--all", "invoice", "webhook")),
        Case("`save`", cli("save", "Gotchas", "{}")),
        Case("`save --supersedes`", correction),
        Case("`retract`", retraction),
        hook(
            "SessionStart after a save",
            "SessionStart",
            lambda: timed(cli("save", "Gotchas", "{}")(), where),
        ),
        hook("SessionStart after a hand edit", "SessionStart", lambda: append("MEMORY.md")),
        hook("SessionStart after a pull that changes both layers", "SessionStart", pull),
    ]


def caught_up(where: Path) -> float:
    return timed([LAUNCHER, "list", "--limit", "1"], where)


def drop_index(folder: Path) -> None:
    for path in folder.glob(".local/index-*"):
        path.unlink()


def with_rules(where: Path, runs: int) -> dict[str, str]:
    """Time a start with large instruction files, and a turn's end with triggers in a large tree."""

    def hook(event: str, **fields: object) -> Case:
        payload = json.dumps({"session_id": "rules", "cwd": str(where), **fields})
        return Case(event, lambda: hook_command(event), payload)

    def edit() -> None:
        tool = {"tool_name": "Write", "tool_input": {"file_path": str(where / "src/0/0.py")}}
        timed(hook_command("UserPromptSubmit"), where, hook("", prompt="go on").stdin)
        (where / "src/0/0.py").write_text(f"x = {next(_serial)}\n")
        timed(hook_command("PostToolUse"), where, hook("", **tool).stdin)
        time.sleep(1)  # for the capture that an edit starts

    start = hook("SessionStart", source="startup")
    found = {"SessionStart, just before": measure(start, where, runs)}
    (where / "CLAUDE.md").write_text(bullets(2000, "c")[:100_000])
    found["SessionStart with 100 KB of instructions"] = measure(start, where, runs)
    for n in range(20_000):
        (where / f"src/{n // 100}").mkdir(parents=True, exist_ok=True)
        (where / f"src/{n // 100}/{n}.py").write_text(f"x = {n}\n")
    forms = [
        "on adding: `bad{}`",
        "on editing: `gen{}/**`",
        "before finishing: needs `t{}` in `*.go`",
    ]
    rules = (f"- Rule {n}\n  - {forms[n % 3].format(n)}\n" for n in range(20))
    (where / "CLAUDE.md").write_text("".join(rules))
    git(where, "add", "src")
    git(where, "commit", "-m", "more")
    found["Stop with 20 triggers"] = measure(hook("Stop")._replace(prepare=edit), where, runs)
    return found


def column(size: int, runs: int) -> dict[str, str]:
    with project() as where:
        folder = where / ".claude" / "memory"
        hot = f"## Decisions\n{bullets(40, 'd')}\n## Gotchas\n{bullets(40, 'g')}"
        (folder / "archive.md").write_text(f"## Archived Gotchas\n{bullets(size, 'a')}")
        timed([LAUNCHER, "compress"], where)  # which rolls a large archive into small files
        (folder / "MEMORY.md").write_text(f"{hot}- Ask first\n  - before running: `make deploy`\n")
        turns = [[(Said.PROMPT, sentence(_chance)) for _ in range(8)] for _ in range(100)]
        real.record(
            where, (real.session(str(n), dates.now(), said) for n, said in enumerate(turns))
        )
        git(where, "config", "user.name", "Benchmark")
        git(where, "commit", "--allow-empty", "-m", "first")
        drop_index(folder)
        found = {"Full index rebuild": f"{caught_up(where):.1f} s"}
        found.update({case.name: measure(case, where, runs) for case in cases(where)})
        found.update(with_rules(where, runs))
        caught_up(where)
        drop_index(folder)
        first = timed([LAUNCHER, "hook", "session_start"], where, '{"session_id": "cold"}')
        caught_up(where)
        return {**found, "SessionStart with no index": f"{first:.1f} s"}


def long_log(runs: int) -> str:
    with project() as where:
        log = "".join(
            f"\n### 2026-01-01T09:00:00Z — note {n}\n{sentence(_chance)}\n" for n in range(10_000)
        )
        (where / ".claude/memory/CONTEXT.md").write_text(
            f"## Current State\n\n## Checkpoint Log\n{log}\n## Archive\n"
        )
        caught_up(where)
        return measure(
            Case("", lambda: [LAUNCHER, "checkpoint", "title", sentence(_chance)]), where, runs
        )


def large_change() -> str:
    with project() as where:
        for n in range(5000):
            (where / f"file{n}.py").write_text(f"{sentence(_chance)}\n" * 20)
        start = time.perf_counter()
        peak = peak_megabytes([LAUNCHER, "capture", "generated"], where, "")
        return f"{time.perf_counter() - start:.1f} s, {peak:.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--sizes", type=int, nargs="+", default=[100, 10_000, 100_000], help="archived entries"
    )
    parser.add_argument("--runs", type=int, default=15)
    given = parser.parse_args()
    with project() as where:
        timed([LAUNCHER, "doctor"], where)  # installs the libraries
        baseline = median(timed([PYTHON, "-c", "import json"], where) for _ in range(given.runs))
    print(f"Python {sys.version.split()[0]}; 1x is {baseline * 1000:.0f} ms\n")
    columns = [column(size, given.runs) for size in given.sizes]
    print_table(
        ["", *(f"{size:,}" for size in given.sizes)],
        [[name, *(c[name] for c in columns)] for name in columns[0]],
    )
    print(f"\n`checkpoint` into a CONTEXT.md of 10,000: {long_log(given.runs)}")
    print(f"`capture` of 5,000 new files: {large_change()}")


if __name__ == "__main__":
    main()
