"""Read and edit a large file without parsing the parts that have not changed.

A chunk is a run of plain entries that was parsed before, and is known again by its digest. In the
abridged text, one stand-in entry of the same shape takes its place. Markdown is read from left to
right, so if the stand-in still reads as one entry in the same place, the chunk's entries do too.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from hashlib import sha256
from typing import NamedTuple

from memloop.format import headings
from memloop.format.page import STAND_IN, Page, Part, read_page
from memloop.format.slot import Shape, Slot
from memloop.model.files import MemoryFile
from memloop.text import utf8

_CHUNK_SLOTS = 128
_FEWEST_SLOTS = 32
_SMALLEST_PAGE = 400  # slots; a smaller one is parsed in less time than a hook takes to start
_LEFT_AT_EACH_END = 2  # of a run, to show an edit the style of its neighbours
_SOME_TIME = "2000-01-01T00:00:00Z"
_OPENINGS = {Shape.ITEM: "- ", Shape.RECORD: "### "}


class TooMuch(Exception):
    """More is left to parse than the caller has time for."""


class Chunk(NamedTuple):
    key: str  # a digest of its bytes
    head: str  # its first characters, to find it by
    size: int  # in bytes
    stand_in: str
    place: str  # the digest that its stand-in has where the chunk was
    position: int  # of its first entry, in its section
    entries: int
    latest: str  # the time of its newest entry
    chars: int  # what it has beyond its stand-in, for `Facts`
    log_lines: int

    @property
    def name(self) -> str:
        return f"{self.key}-{self.position}"


class Abridged:
    """`page` has a stand-in for each of the `chunks` that could be kept."""

    def __init__(self, file: MemoryFile, data: bytes, known: Sequence[Chunk]) -> None:
        self._data = data
        self._spans = dict(_located(data, known))
        self.chunks: dict[Slot, Chunk] = {}
        self._file = file

    def parse(self, opening: Collection[str] = (), most_bytes: int | None = None) -> Page:
        """With the chunks of those names written out, and any whose surroundings have changed."""
        self._spans = {chunk: at for chunk, at in self._spans.items() if chunk.name not in opening}
        while True:
            self.chunks = {}
            data = self._bytes() if self._spans else self._data
            if most_bytes and len(data) > most_bytes:
                raise TooMuch
            page = read_page(self._file, utf8.decode(data, self._file.name))
            self.chunks = dict(self._still_in_place(page))
            if len(self.chunks) == len(self._spans):
                return page
            kept = set(self.chunks.values())
            self._spans = {chunk: at for chunk, at in self._spans.items() if chunk in kept}

    def expanded(self, source: str) -> bytes:
        """The file, from an edit of the abridged text that has left every stand-in as it was."""
        rest, whole = source.encode(), memoryview(self._data)
        pieces: list[bytes | memoryview] = []
        done = 0
        for chunk, start in self._spans.items():
            stand_in = chunk.stand_in.encode()
            at = rest.index(stand_in, done)
            pieces += [rest[done:at], whole[start : start + chunk.size]]
            done = at + len(stand_in)
        return b"".join([*pieces, rest[done:]])

    def _bytes(self) -> bytes:
        pieces = []
        done = 0
        for chunk, start in self._spans.items():
            pieces += [self._data[done:start], chunk.stand_in.encode()]
            done = start + chunk.size
        return b"".join([*pieces, self._data[done:]])

    def _still_in_place(self, page: Page) -> Iterator[tuple[Slot, Chunk]]:
        if not self._spans or page.source.count(STAND_IN) != len(self._spans) or page.is_damaged:
            return
        by_place = {chunk.place: chunk for chunk in self._spans}
        # Such a line's id depends on whether it has a twin, which a chunk could hide.
        listed = [slot.raw for slot in page.slots if slot.context and not slot.id]
        for section in page.sections:
            position = 0
            for slot in section:
                chunk = by_place.get(slot.digest) if STAND_IN in slot.raw else None
                if chunk and chunk.position >= position and not self._holds_any(chunk, listed):
                    yield slot, chunk
                position = max(position, chunk.position) + chunk.entries if chunk else position + 1

    def _holds_any(self, chunk: Chunk, lines: list[str]) -> bool:
        if not lines or " at:" in chunk.stand_in:
            return False
        start = self._spans[chunk]
        return any(self._data.find(s.encode(), start, start + chunk.size) >= 0 for s in lines)


def positions(section: Sequence[Slot], chunks: dict[Slot, Chunk]) -> list[int]:
    """A chunk keeps its own, so that a removal above it renumbers nothing."""
    found = []
    position = 0
    for slot in section:
        chunk = chunks.get(slot) if STAND_IN in slot.raw else None
        found.append(chunk.position if chunk else position)
        position = found[-1] + (chunk.entries if chunk else 1)
    return found


def runs_to_chunk(page: Page, is_abridged: bool) -> Iterator[list[Slot]]:
    """Each has a like entry after it, which shows that its last leaves nothing open."""
    if len(page.slots) < _SMALLEST_PAGE and not is_abridged:
        return
    if page.is_damaged or not page.file.is_writable or (STAND_IN in page.source) != is_abridged:
        return
    twinned = {slot.raw for slot in page.slots if slot.twins_before}
    for part in page.parts:
        for run in _plain_runs(page, part, twinned):
            inner = run[_LEFT_AT_EACH_END:-_LEFT_AT_EACH_END]
            stand_ins = [at for at, slot in enumerate(inner) if STAND_IN in slot.raw]
            for after, before in zip([-1, *stand_ins], [*stand_ins, len(inner)]):
                for start in range(after + 1, before - _FEWEST_SLOTS + 1, _CHUNK_SLOTS):
                    yield inner[start : min(start + _CHUNK_SLOTS, before)]


def as_chunk(page: Page, run: list[Slot], position: int, latest: str) -> Chunk:
    text = page.source[run[0].start : run[-1].end]
    data = text.encode()
    key = _key(data)
    saved = f" at:{_SOME_TIME}" if all(slot.was_saved for slot in run) else ""
    hidden_lines = text.count("\n") - 1
    opening = "- " if run[0].shape is Shape.ITEM else f"### {_SOME_TIME} "
    raw = f"{opening}entries {STAND_IN}{key}-{position}{saved} lines:{hidden_lines} -->"
    newline = "\r\n" if text.endswith("\r\n") else "\n"
    place = run[0]._replace(raw=raw).digest
    return Chunk(key, text[:200], len(data), raw + newline, place, position, len(run), latest, 0, 0)


def _plain_runs(page: Page, part: Part, twinned: set[str]) -> Iterable[list[Slot]]:
    is_cold = headings.is_cold(page.file, part.heading)
    runs: list[list[Slot]] = [[]]
    for slot in part.slots:
        opening = _OPENINGS.get(slot.shape)
        # How typed entries of a hot section rank depends on all of them.
        may_hide = is_cold or slot.shape is Shape.RECORD or slot.was_saved or STAND_IN in slot.raw
        is_plain = (
            opening
            and page.source.startswith(opening, slot.start)
            and slot.raw[len(opening) : len(opening) + 1].strip()
            and page.source[slot.end - 1] == "\n"
            and not (slot.context or slot.borrowed or slot.raw in twinned)
        )
        last = runs[-1][-1] if runs[-1] else None
        if last and (last.shape is not slot.shape or page.source[last.end : slot.start].strip()):
            runs.append([])
        if is_plain and may_hide:
            runs[-1].append(slot)
        elif runs[-1]:
            runs.append([])
    return runs


def _located(data: bytes, known: Sequence[Chunk]) -> Iterator[tuple[Chunk, int]]:
    """`known` is in the order of the file."""
    whole = memoryview(data)
    done = 0
    for chunk in known:
        at = data.find(b"\n" + chunk.head.encode(), max(done - 1, 0)) + 1
        if at and _key(whole[at : at + chunk.size]) == chunk.key:
            yield chunk, at
            done = at + chunk.size


def _key(data: bytes | memoryview) -> str:
    return sha256(data).hexdigest()[:24]
