"""Tell which of the hosts' transcripts belong to this project, and count those not yet recorded."""

import os
import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import islice, takewhile

from memloop import git
from memloop.base import MemloopError, Word
from memloop.disk import fs
from memloop.history.records import History, names_in
from memloop.hosts import transcripts
from memloop.hosts.transcripts.base import BaseReader
from memloop.places import Folder, identity
from memloop.places.locate import find_folder
from memloop.state import safe_id


class Owner(Word):
    THIS_PROJECT = "this project"
    ANOTHER = "another project"
    UNKNOWN = "unknown"  # the directory is gone, or is in no project


class Owners:
    """Tells whose each transcript is."""

    def __init__(self, history: History) -> None:
        self._history = history
        self._folder = history.folder
        self._by_directory: dict[str, Owner] = {}
        worktrees = git.worktrees(self._folder.top) if self._folder.checkout else []
        self.checkouts = [*history.identity.paths, self._folder.top, *worktrees]

    def of(self, reader: BaseReader) -> Owner:
        if safe_id(reader.id) in self._history.names:
            return Owner.THIS_PROJECT
        if safe_id(reader.id) in self._recorded_elsewhere:  # it may have had this very path
            return Owner.ANOTHER
        if reader.remote and self._history.identity.has_remote(reader.remote):
            return Owner.THIS_PROJECT
        if reader.directory not in self._by_directory:
            self._by_directory[reader.directory] = self._of_directory(reader.directory)
        return self._by_directory[reader.directory]

    @cached_property
    def _recorded_elsewhere(self) -> set[str]:
        top = os.path.dirname(self._history.place)
        others = [os.path.join(top, name) for name in fs.listing(top)]
        return {id for place in others if place != self._history.place for id in names_in(place)}

    def _of_directory(self, directory: str) -> Owner:
        if not os.path.isabs(directory):
            return Owner.UNKNOWN
        nearest = next(filter(os.path.isdir, fs.upwards(os.path.normpath(directory))), os.sep)
        try:
            there = find_folder(nearest)
        except (MemloopError, OSError):
            return Owner.ANOTHER
        if identity.is_same_project(self._folder, there):
            return Owner.THIS_PROJECT
        if (there.checkout or there.exists) and there.root != fs.user_home():
            return Owner.ANOTHER
        is_inside = any(fs.is_within(directory, top) for top in self.checkouts)
        return Owner.THIS_PROJECT if is_inside else Owner.UNKNOWN


def count_unrecorded(history: History, but: str, seconds: float) -> tuple[int, bool]:
    """Count the sessions not yet recorded, and tell whether there was time to look at all."""
    deadline = time.monotonic() + seconds
    in_time = takewhile(lambda _: time.monotonic() < deadline, _readers(history.folder))
    ids = {safe_id(reader.id) for reader in _own(history, in_time)}
    return len(ids - {but, *history.names}), time.monotonic() < deadline


def latest_transcripts(history: History, most: int) -> Iterator[BaseReader]:
    """Read this project's transcripts, the latest first."""
    readers = sorted(_readers(history.folder), key=lambda reader: -os.path.getmtime(reader.path))
    for peeked in islice(_own(history, readers), most):
        whole = type(peeked)(peeked.path)
        whole.read()
        whole.directory = peeked.directory
        yield whole


def _own(history: History, readers: Iterable[BaseReader]) -> Iterator[BaseReader]:
    owners = Owners(history)
    for reader in readers:
        try:
            reader.peek(owners.checkouts)
        except OSError:
            continue
        id = safe_id(reader.id)
        is_session = id and reader.is_understood and not reader.is_subagent
        if is_session and not history.is_forgotten(id) and owners.of(reader) is Owner.THIS_PROJECT:
            yield reader


def _readers(folder: Folder) -> list[BaseReader]:
    """List every transcript, those likeliest to be this project's first."""
    hint = "".join(char if char.isalnum() else "-" for char in os.path.basename(folder.root))
    kinds = map(transcripts.reader_of, transcripts.HOSTS)
    readers = [kind(path) for kind in kinds for path in kind.transcripts()]
    return sorted(readers, key=lambda reader: (hint not in reader.path, "subagents" in reader.path))
