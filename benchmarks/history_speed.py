"""Time history on copies of real Claude Code transcripts, padded to a real size."""

from __future__ import annotations

import argparse
import json
import random
import tempfile
import time
import uuid
from collections.abc import Iterator
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from benchmarks.recall import read
from benchmarks.scratch import LAUNCHER, ROOT, print_table, project
from benchmarks.speed import Case, hook_command, measure, peak_megabytes, timed

_BYTES_IN_A_SESSION = 340e6 / 300
_DAYS = 300
_TOOL_OUTPUT = "".join(path.read_text("utf-8") for path in sorted(ROOT.glob("memloop/*/*.py")))


def copied(records: list[dict[str, Any]], where: Path, start: datetime) -> Iterator[str]:
    """As a new session. Each tool result gains output, in the field that repeats it."""
    results = sum("toolUseResult" in record for record in records)
    padding = max(int((_BYTES_IN_A_SESSION - len(json.dumps(records))) / (results or 1) / 1.04), 0)
    for number, record in enumerate(records):
        moment = (start + timedelta(seconds=number)).strftime("%Y-%m-%dT%H:%M:%S.000Z")
        copy = {**record, "uuid": str(uuid.uuid4()), "cwd": str(where), "timestamp": moment}
        if "toolUseResult" in record:
            at = random.randrange(len(_TOOL_OUTPUT) // 2)
            copy["toolUseResult"] = {"stdout": _TOOL_OUTPUT[at : at + padding]}
        yield json.dumps(copy, separators=(",", ":")) + "\n"


def parsing_seconds(folder: Path) -> float:
    start = time.perf_counter()
    for path in folder.iterdir():
        with path.open("rb") as file:
            for line in file:
                json.loads(line)
    return time.perf_counter() - start


def cases(where: Path, folder: Path, sample: list[dict[str, Any]], issue: str) -> list[Case]:
    id = str(uuid.uuid4())
    live = folder / f"{id}.jsonl"

    def take_a_turn() -> None:
        with live.open("a") as file:
            file.writelines(list(copied(sample, where, datetime.now(timezone.utc)))[:25])

    def hook(event: str, session: str = id, **fields: str) -> tuple[Any, str]:
        transcript = str(folder / f"{session}.jsonl")
        payload = {"session_id": session, "cwd": str(where), "transcript_path": transcript}
        return lambda: hook_command(event), json.dumps({**payload, **fields})

    def search(*words: str) -> Any:
        return lambda: [LAUNCHER, "history", "search", *words]

    return [
        Case("`history search`, three words", search("publish", "missing", "package")),
        Case("`history search`, a pasted issue", search(issue)),
        Case("SessionStart", *hook("SessionStart", "new", source="startup")),
        Case("UserPromptSubmit", *hook("UserPromptSubmit", prompt="Why does the release fail?")),
        Case("Stop, after a turn of 25 records", *hook("Stop"), take_a_turn),
    ]


def column(samples: list[list[dict[str, Any]]], count: int, runs: int) -> dict[str, str]:
    with project() as where, tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        for number in range(count):
            start = datetime.now(timezone.utc) - timedelta(days=_DAYS * (number + 1) / count)
            lines = copied(samples[number % len(samples)], where, start)
            (folder / f"{uuid.uuid4()}.jsonl").write_text("".join(lines))
        size = sum(path.stat().st_size for path in folder.iterdir())
        timed([LAUNCHER, "doctor"], where)

        baseline = parsing_seconds(folder)
        start_time = time.perf_counter()
        peak = peak_megabytes([LAUNCHER, "history", "import", str(folder)], where, "")
        seconds = time.perf_counter() - start_time
        cost = f"{seconds:.1f} s, {seconds / baseline:.1f}x `json.loads`, {peak:.0f} MB"
        found = {"Transcripts": f"{size / 1e6:,.0f} MB", "`history import`": cost}
        issue = (ROOT / "docs" / "teams.md").read_text("utf-8")[:2000]
        every = cases(where, folder, samples[0], issue)
        return {**found, **{case.name: measure(case, where, runs) for case in every}}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("samples", type=Path, help="a folder of Claude Code's transcripts")
    parser.add_argument("--sizes", type=int, nargs="+", default=[300, 3000], help="sessions")
    parser.add_argument("--runs", type=int, default=15)
    given = parser.parse_args()
    samples = [read(path) for path in sorted(given.samples.glob("*.jsonl"))]
    columns = [column(samples, size, given.runs) for size in given.sizes]
    print_table(
        ["Sessions", *(f"{size:,}" for size in given.sizes)],
        [[name, *(column[name] for column in columns)] for name in columns[0]],
    )


if __name__ == "__main__":
    main()
