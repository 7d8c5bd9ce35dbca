"""Crowds, kills, full disks and broken indexes. It exits 1 if an entry is lost or doubled."""

from __future__ import annotations

import argparse
import itertools
import json
import os
import random
import signal
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

from benchmarks.scratch import ROOT, git, project
from memloop import MemloopError, Memory
from memloop.hosts.base import Hook
from memloop.index.database import FILE_NAME

_SECONDS = 90  # for any one process; past this it counts as hung


class Unavailable(Exception):
    """This machine cannot stage the fault."""


def command(where: Path, *arguments: str, stdin: str = "") -> subprocess.CompletedProcess[str]:
    line = [sys.executable, str(ROOT / "memloop" / "__main__.py"), *arguments]
    return subprocess.run(
        line, cwd=where, input=stdin, capture_output=True, text=True, timeout=_SECONDS
    )


def check_hooks(where: Path, expected: str = "") -> None:
    payload = json.dumps({"session_id": "stress", "cwd": str(where), "prompt": "look at src/a.py"})
    for event in Hook:
        done = command(where, "hook", event, stdin=payload)
        assert (done.returncode, done.stderr) == (0, ""), f"{event}: {done.stderr}"
        assert "unexpected" not in done.stdout, done.stdout
        assert event != "session_start" or expected in done.stdout, f"not delivered: {done.stdout}"


def check_kept(where: Path, acknowledged: list[str]) -> None:
    memory = Memory.open(where)
    counts = Counter(entry.text.split(" | ")[-1] for entry in memory.list(status="all"))
    wrong = {text: counts[text] for text in acknowledged if counts[text] != 1}
    assert not wrong, f"lost or doubled: {wrong}"
    memory.checkpoint("the lock is free")


def crowd(chance: random.Random, scale: float) -> str:
    writers = max(round(50 * scale), 20)
    with project() as where, ThreadPoolExecutor(writers + 4) as pool:
        texts = [f"writer {n} {chance.random()}" for n in range(writers)]
        saves = [pool.submit(command, where, "save", "Gotchas", text) for text in texts]
        readers = [pool.submit(check_hooks, where) for _ in range(2)]
        recalls = [pool.submit(command, where, "recall", "writer") for _ in range(6)]
        assert [done.result().stderr for done in saves + recalls] == [""] * (writers + 6)
        for reader in readers:
            reader.result()
        check_kept(where, texts)
    return f"{writers} writers at once, with hooks and searches alongside"


def kills(chance: random.Random, scale: float) -> str:
    rounds, total = max(round(20 * scale), 1), 0
    for _ in range(rounds):
        with project() as where:
            acknowledged: list[str] = []
            check_kept(where, [])  # loads every library before the fork
            for turn in range(50):
                acknowledged += _work_until_killed(where, turn, chance.uniform(0, 0.09))
                check_kept(where, acknowledged)
            check_hooks(where)
            total += len(acknowledged)
    return (
        f"{rounds * 50:,} kills in save, compress, import and undo; {total:,} acknowledged entries"
    )


def _work_until_killed(where: Path, turn: int, seconds: float) -> list[str]:
    reading, writing = os.pipe()
    if not (child := os.fork()):
        try:
            for step in itertools.count(turn):
                text = _one_step(
                    Memory.open(where, author="stress"), where, step % 4, f"turn {turn} step {step}"
                )
                os.write(writing, f"{text}\n".encode())
        finally:
            os._exit(1)
    os.close(writing)
    time.sleep(seconds)
    os.kill(child, signal.SIGKILL)
    assert os.WIFSIGNALED(os.waitpid(child, 0)[1]), "a write failed after an earlier one was killed"
    with os.fdopen(reading) as pipe:
        return list(filter(None, pipe.read().splitlines()))


def _one_step(memory: Memory, where: Path, kind: int, text: str) -> str:
    """The text that is now promised to be there, if any."""
    if kind == 0:
        memory.save("Decisions", text)
    elif kind == 1:
        (where / "notes.md").write_text(f"## Decisions\n- {text}\n")
        memory.import_from(where / "notes.md")
    elif kind == 2:
        memory.compress()
        return ""
    else:
        memory.archive(memory.save("Decisions", text).id)
        memory.undo()
    return text


def broken_index(chance: random.Random, scale: float) -> str:
    def scribble(path: Path) -> None:
        with path.open("r+b") as file:
            file.seek(chance.randrange(path.stat().st_size // 4096) * 4096)
            file.write(chance.randbytes(8192))

    def newer(path: Path) -> None:
        with closing(sqlite3.connect(path)) as db:
            db.execute("PRAGMA user_version = 99")

    faults: list[Callable[[Path], object]] = [
        Path.unlink,
        newer,
        lambda path: os.truncate(path, 5000),
    ]
    faults += [scribble] * max(round(30 * scale), 2)
    with project() as where:
        texts = [Memory.open(where).save("Gotchas", "the first entry").text]
        for n, fault in enumerate(faults):
            fault(where / ".claude/memory/.local" / FILE_NAME)
            check_hooks(where, texts[0])
            texts.append(Memory.open(where).save("Gotchas", f"after fault {n}").text)
            check_kept(where, texts)
    return f"{len(faults)} deleted, newer, cut or overwritten indexes"


def hand_edits(chance: random.Random, scale: float) -> str:
    rounds, refused = max(round(200 * scale), 10), 0
    with project() as where, ThreadPoolExecutor(1) as pool:
        memory, kept = Memory.open(where, author="stress"), []
        for n in range(rounds):
            saving = pool.submit(memory.save, "Gotchas", f"saved {n}")
            time.sleep(chance.uniform(0, 0.012))
            if _append(where / ".claude/memory/MEMORY.md", f"- typed {n}\n"):
                kept.append(f"typed {n}")
            try:
                kept.append(saving.result().text)
            except MemloopError:
                refused += 1
        check_kept(where, kept)
    return f"{rounds} hand edits during a write; {refused} writes refused"


def _append(path: Path, line: str) -> bool:
    """False if the file was replaced between opening and writing, which nothing could notice."""
    with path.open("ab", buffering=0) as file:
        file.write(line.encode())
        return os.path.samestat(os.fstat(file.fileno()), path.stat())


def bad_disk(chance: random.Random, scale: float) -> str:
    """In a mount namespace of its own, on a small tmpfs that is filled and then made read-only."""
    isolated = ["unshare", "--map-root-user", "--mount"]
    if (
        sys.platform != "linux"
        or subprocess.run([*isolated, "true"], capture_output=True).returncode
    ):
        raise Unavailable("it needs a mount namespace")
    code = "from benchmarks.stress import on_small_disk; on_small_disk()"
    done = subprocess.run(
        [*isolated, sys.executable, "-c", code],
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stderr
    return "a full disk, with room freed step by step, and a read-only one"


def on_small_disk() -> None:
    with project() as where:
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=1m", "tmpfs", str(where)], check=True)
        try:
            git(where, "init")
            _fill_and_freeze(where)
        finally:
            subprocess.run(["umount", "--lazy", str(where)], check=True)


def _fill_and_freeze(where: Path) -> None:
    kept = [Memory.open(where).save("Gotchas", "the first entry").text]
    with (where / "ballast").open("wb", buffering=0) as ballast:
        size = ballast.write(bytes(2**20))
    check_hooks(where, kept[0])
    for pages in (0, 1, 2, 4, 8, 16, 32, 64):
        os.truncate(where / "ballast", size - pages * 4096)
        done = command(where, "save", "Gotchas", f"with {pages} pages free")
        if done.returncode == 0:
            kept.append(f"with {pages} pages free")
        else:
            assert done.stderr.count("\n") == 1 and "space" in done.stderr, done.stderr
    assert 1 < len(kept) < 9, f"the disk was never full, or never free: {kept}"
    (where / "ballast").unlink()
    check_kept(where, kept)
    subprocess.run(["mount", "-o", "remount,ro", str(where)], check=True)
    check_hooks(where, kept[0])
    assert kept[0] in command(where, "recall", "first").stdout
    assert "Read-only" in command(where, "save", "Gotchas", "refused").stderr


SCENARIOS = [crowd, kills, broken_index, hand_edits, bad_disk]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--scale", type=float, default=1, help="the share of the full run to do")
    given = parser.parse_args()
    for scenario in SCENARIOS:
        start = time.monotonic()
        try:
            outcome = f"passed: {scenario(random.Random(given.seed), given.scale)}"
        except Unavailable as reason:
            outcome = f"not run: {scenario.__name__}, as {reason}"
        print(f"{outcome} ({time.monotonic() - start:.0f} s)", flush=True)


if __name__ == "__main__":
    main()
