"""Read a project's real prompts, and write them out as the sessions that history would have.

`prompts.jsonl` has `session`, `time` and `text`, and `repeat` for an instruction given before.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path
from zlib import crc32

from benchmarks.recall import read
from memloop import Memory
from memloop.history.records import History
from memloop.model.past import Passage, PastSession, Said
from memloop.places.locate import find_folder
from memloop.text import dates
from memloop.text.speakers import Speaker, heard

Turn = tuple[Said, str]


def session(name: str, time: str, turns: Iterable[Turn]) -> PastSession:
    id = f"{crc32(name.encode()):08x}-{name}"
    passages = tuple(Passage(f"{id}{n}", kind, time, text) for n, (kind, text) in enumerate(turns))
    return PastSession(id, "claude", started=time, ended=time, passages=passages)


def sessions_of(folder: Path) -> list[PastSession]:
    """List a project's sessions, oldest first. They have prompts and plans, and no replies."""
    turns: dict[str, list[Turn]] = defaultdict(list)
    times: dict[str, str] = {}
    for row in read(folder / "prompts.jsonl"):
        message = heard(row["text"])
        if message.text:
            kind = Said.PLAN if message.speaker is Speaker.PLAN else Said.PROMPT
            turns[str(row["session"])].append((kind, message.text))
            times.setdefault(str(row["session"]), dates.normal(row["time"]))
    return [
        session(name, times[name], turns[name]) for name in sorted(times, key=times.__getitem__)
    ]


def notes_of(folder: Path, *, with_triggers: bool) -> list[dict[str, str]]:
    """List a project's notes, each with or without its trigger lines."""
    found = []
    for row in read(folder / "notes.jsonl"):
        lines = [row["text"]]
        if with_triggers:
            lines += [f"- on error: `{text}`" for text in row["errors"]]
            lines += [f"- before running: `{text}`" for text in row["commands"]]
            lines += [f"- applies when: {row['when']}"] if row["when"] else []
        found.append({**row, "text": "\n".join(lines), "date": "2026-01-01"})
    return found


def record(where: Path, sessions: Iterable[PastSession]) -> History:
    """Put sessions into a project's history, and bring its index up to date."""
    memory = Memory.open(where)
    memory.configure("history_days", 18_000)
    history = History(find_folder(str(where)))
    for each in sessions:
        history.store(each)
    memory.history()
    return history
