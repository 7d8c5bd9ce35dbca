"""Scratch projects with invented memories, and Markdown tables."""

from __future__ import annotations

import os
import random
import shutil
import subprocess
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import accumulate
from pathlib import Path

from memloop import Memory

ROOT = Path(__file__).resolve().parent.parent
LAUNCHER = str(ROOT / "bin" / "memloop")
# No benchmark reads or writes the user's own memory, history or transcripts.
_HOMES = tempfile.TemporaryDirectory()
for _name in ("MEMLOOP_HOME", "CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME"):
    os.environ[_name] = os.path.join(_HOMES.name, _name.lower())

_COMMON = """cache queue retry token login session worker deploy index schema report invoice
timeout upload search billing export webhook migration config socket build release audit
backup""".split()
_SYLLABLES = "ba co di fu ga he ki lo mu na pe ri so tu va xe yo za".split()
WORDS = _COMMON + [a + b + c for a in _SYLLABLES for b in _SYLLABLES for c in _SYLLABLES]
_ZIPF = list(accumulate(1 / (rank + 5) for rank in range(len(WORDS))))


def git(where: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.com"]
    subprocess.run(["git", *identity, *arguments], cwd=where, check=True, capture_output=True)


@contextmanager
def project() -> Iterator[Path]:
    folder = Path(tempfile.mkdtemp()).resolve()
    try:
        git(folder, "init")
        Memory.open(folder).init()
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)  # a hook's background job may still write there


def sentence(chance: random.Random) -> str:
    """Words by Zipf's law, so that common ones match thousands of entries, as in real text."""
    words = chance.choices(WORDS, cum_weights=_ZIPF, k=14)
    return f"[{words[0]}] {' '.join(words[1:8])} in src/{words[8]}.py → {' '.join(words[9:])}"


def bullets(count: int, prefix: str) -> str:
    chance = random.Random(prefix)
    stamp = 'at:2026-01-01T09:00:00Z by:"Benchmark"'
    return "".join(
        f"- {sentence(chance)} <!-- id:{prefix}{n:07} {stamp} -->\n" for n in range(count)
    )


def print_table(header: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
    for row in [header, ["---"] * len(header), *rows]:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)
