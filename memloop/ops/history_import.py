"""Take the transcripts that the hosts still have into history."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import Any

from memloop import git
from memloop.base import MemloopError, Progress
from memloop.history import History, discovery, edits, upkeep
from memloop.history.discovery import Owner
from memloop.history.recorder import Outcome, Recorder, Source
from memloop.history.upkeep import index_of
from memloop.hosts import transcripts
from memloop.hosts.transcripts.base import BaseReader, files_below
from memloop.places import Folder
from memloop.state import safe_id
from memloop.store import Store
from memloop.text import dates

_KEPT = (Outcome.ADDED, Outcome.UPDATED, Outcome.UNCHANGED)
_SUFFIXES = (".jsonl", ".jsonl.zst", ".json")


def history_import(
    store: Store, path: str | os.PathLike[str] = "", *, progress: Progress | None = None
) -> dict[str, Any]:
    """Take in the transcripts that the hosts have for this project, or those at a path."""
    store.require_everything("import history")
    if not store.setting("history"):
        raise MemloopError("history is off; `memloop config history on` turns it on")
    history = upkeep.current(store.folder)
    survey = _Survey(history, is_named=bool(path))
    found = list(_at(os.fspath(path)) if path else _of_the_hosts())
    for done, (transcript, hosts) in enumerate(found, 1):
        survey.look_at(transcript, hosts)
        if progress:
            progress("Finding sessions", done, len(found))

    days = store.setting("history_days")
    recorder = Recorder(history, days, _by_the_clock_or_git(store.folder, days))
    counts = survey.skipped
    for done, source in enumerate(survey.oldest_first(), 1):
        counts[recorder.record(source)] += 1
        if progress:
            progress("Reading sessions", done, len(survey.wanted))
    with index_of(history, progress):
        pass
    kept = {str(outcome): counts.pop(outcome, 0) for outcome in _KEPT}
    return {**kept, "skipped": {str(why): count for why, count in counts.items()}}


class _Survey:
    """Sorts transcripts into those to take and those to skip."""

    def __init__(self, history: History, *, is_named: bool) -> None:
        self.wanted: list[tuple[str, float, Source]] = []
        self.skipped: Counter[str] = Counter()
        self._history = history
        self._is_named = is_named  # the user pointed at them, and so vouches for the unknown ones
        self._owners = discovery.Owners(history)

    def look_at(self, transcript: str, hosts: tuple[str, ...]) -> None:
        if transcript.endswith(".zst"):
            self.skipped["compressed (unpack them with `zstd -d`, and name the folder)"] += 1
            return
        try:
            status = os.stat(transcript)
            host, reader = self._peek(transcript, hosts)
        except OSError:
            self.skipped["unreadable"] += 1
            return
        if reader.is_subagent:
            if self._is_named or self._owners.of(reader) is Owner.THIS_PROJECT:
                self.skipped["of subagents, which are not recorded"] += 1
            return
        self._sort(reader, host, status.st_mtime)

    def _sort(self, reader: BaseReader, host: str, modified: float) -> None:
        owner = self._owners.of(reader)
        if not reader.is_understood or not safe_id(reader.id):
            self.skipped[Outcome.NOT_UNDERSTOOD] += 1
        elif owner is Owner.THIS_PROJECT or (self._is_named and owner is Owner.UNKNOWN):
            started = reader.passages[0].time if reader.passages else ""
            source = Source(safe_id(reader.id), host, reader.path)
            self.wanted.append((started, modified, source))
        elif self._is_named:
            self.skipped["from another project"] += 1
        elif owner is Owner.UNKNOWN and not os.path.isdir(reader.directory):
            self.skipped["from folders that are gone (name a transcript to take it)"] += 1

    def oldest_first(self) -> list[Source]:
        """Order the sessions so that each is taken before its forks."""
        return [source for *_, source in sorted(self.wanted, key=lambda found: found[:2])]

    def _peek(self, transcript: str, hosts: tuple[str, ...]) -> tuple[str, BaseReader]:
        for host in hosts:
            reader = transcripts.reader_of(host)(transcript)
            reader.peek(self._owners.checkouts)
            if reader.is_understood or reader.is_subagent:
                break
        return host, reader


def _of_the_hosts() -> Iterator[tuple[str, tuple[str, ...]]]:
    """Yield each transcript, with the hosts that may have written it."""
    for host in transcripts.HOSTS:
        yield from ((path, (host,)) for path in transcripts.reader_of(host).transcripts())


def _at(path: str) -> Iterator[tuple[str, tuple[str, ...]]]:
    if not os.path.exists(path):
        raise MemloopError(f"{path} does not exist; check the path")
    paths = files_below(path, *_SUFFIXES) if os.path.isdir(path) else [path]
    for transcript in filter(os.path.isfile, paths):
        if not transcript.endswith(".meta.json"):
            yield os.path.abspath(transcript), transcripts.HOSTS


def _by_the_clock_or_git(folder: Folder, days: int) -> edits.WasLeftSo:
    """Tell unchanged files by git too, as a checkout changes only a file's time."""

    @cache
    def last_changes() -> dict[str, str]:
        return git.last_changes(folder.top, dates.days_from_now(-days))

    def was_left_so(path: str, ended: str) -> bool:
        if edits.by_the_clock(path, ended):
            return True
        if not folder.checkout or not os.path.exists(path):
            return False
        name = os.path.relpath(path, folder.top).replace(os.sep, "/")
        return name in last_changes() and last_changes()[name] <= ended

    return was_left_so
