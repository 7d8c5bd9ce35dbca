"""What every reader of a host's transcripts shares, down to reading its lines."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from zlib import crc32

from memloop.base import TYPE_CHECKING, Any, Record
from memloop.model import Passage, Said
from memloop.secrets import private
from memloop.text import dates, failures, plain, speakers
from memloop.text.speakers import Speaker

if TYPE_CHECKING:
    from typing import BinaryIO

Fields = dict[str, Any]

MAX_LINE = 8 * 2**20  # without its images; a longer one holds a tool's output
_PIECE = 2**20
_ENCODED = rb"(?<![\w+/=])([\w+/=]{8})[\w+/=]{1000,}"  # an image, of which the start is kept
_OPENING = r'\{"(?:parentUuid|type|timestamp|id)":'
_MOST_OPENINGS = 20

_DECODER = json.JSONDecoder()
# A record of a known type, in a shape that is not the known one.
ODD_SHAPE = (KeyError, TypeError, AttributeError, IndexError, ValueError)

_COMMITTED = r"(?m)^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] (.+)"
_MESSAGE = r"""\bgit commit\b[^\n]*? -\w*m ?["'](?:\$\(cat <<\S+\n)?([^"'\n]+)"""
_RECEIPT = r"\b(?:Saved|Recorded) ([a-z0-9]{8}) in [^\n]{1,100}\.md"


def records(path: str, offset: int = 0) -> Iterator[tuple[Fields, int, int]]:
    """Yield each object, with the offset of its line and the offset to go on from."""
    with open(path, "rb", buffering=2**18) as file:
        file.seek(offset)
        while line := file.readline(_PIECE):
            start = offset
            if len(line) == _PIECE and not line.endswith(b"\n"):
                line = _without_images(line, file)
            offset = file.tell()
            for record in _objects(line.decode("utf-8", "replace")):
                yield record, start, offset if line.endswith(b"\n") else start


def _without_images(piece: bytes, file: BinaryIO) -> bytes:
    """Read the rest of a long line, a piece at a time. It is empty if it is too long even so."""
    kept = bytearray()
    while piece:
        if len(kept) <= MAX_LINE:
            kept += re.sub(_ENCODED, rb"\1", piece)
        piece = b"" if piece.endswith(b"\n") else file.readline(_PIECE)
    return bytes(kept) if len(kept) <= MAX_LINE else b""


def _objects(line: str) -> Iterator[Fields]:
    decode = _DECODER.raw_decode
    line = line.lstrip("\0")  # what a crash leaves in place of unwritten bytes
    at = line.find("{", 0, 100)
    while at >= 0:
        try:
            record, end = decode(line, at)
        except (ValueError, RecursionError):
            yield from _after_a_tear(line, at + 1)
            return
        yield record
        at = line.find("{", end)


def _after_a_tear(line: str, start: int) -> Iterator[Fields]:
    """Find the record that ends a line, after one whose writer was cut off."""
    if not line.endswith("\n"):
        return
    for opening in islice(re.compile(_OPENING).finditer(line, start), _MOST_OPENINGS):
        try:
            yield dict(json.loads(line[opening.start() :]))
            return
        except (ValueError, RecursionError):
            continue


class Action(Record):
    """A command that was run, or else a file that was edited."""

    turn: int  # as counted in this reading
    cwd: str
    time: str
    command: str = ""
    path: str = ""
    text: str = ""  # what the command printed, or what the edit wrote
    has_failed: bool = False


class Receipt(Record):
    entry: str  # the id of one that the session saved
    time: str


class BaseReader:
    """One reading of one transcript. Nothing that it holds is redacted yet."""

    is_append_only = True  # or else a later record can take back an earlier one

    def __init__(self, path: str) -> None:
        self.path = path
        self.id = ""
        self.title = ""
        self.branch = ""
        self.directory = ""  # where the session started
        self.parent = ""  # for a fork whose copied records have new ids and times
        self.is_subagent = False
        self.remote = ""  # the address of its repository, if the host notes that
        self.is_headless = False
        self.is_understood = False  # whether any record was a message
        self.is_turn_over: bool | None = None  # None if the records do not say
        self.rewound: set[str] = set()  # the keys of the passages that the user took back
        self.rewinds_past_offset = False
        self.passages: list[Passage] = []
        self.places: dict[str, int] = {}  # where each passage is in the file, by its key
        self.private: list[str] = []  # what was left out of them for being private
        self.not_typed: list[str] = []  # prompts that a program sent in the person's place
        self.actions: list[Action] = []
        self.receipts: list[Receipt] = []
        self.offset = 0

        # Of the record that is being read.
        self._cwd = ""
        self._name = ""
        self._time = ""
        self._turn = 0
        self._line_start = 0
        self._started_at = 0
        self._is_from_windows = False
        self._open_calls: dict[str, tuple[int, Fields]] = {}

    @staticmethod
    def transcripts() -> Iterator[str]:
        """Yield the paths of all that the host has, for every project."""
        raise NotImplementedError

    def _take(self, record: Fields) -> None:
        raise NotImplementedError

    def read(self, offset: int = 0) -> None:
        """Read from the offset to the end. The next reading starts at any call with no result."""
        self.offset = self._started_at = offset
        for _ in self._records():
            pass
        self.offset = min([self.offset, *(start for start, _ in self._open_calls.values())])

    def peek(self, known_directories: Sequence[str] = ()) -> None:
        """Read just enough to know whose session it is, and when it started."""
        for _ in self._records():
            if self.passages or self.is_subagent:
                return

    def drop_work(self, start: str, end: str) -> None:
        """Forget the edits and saves of a span of time."""
        self.actions = [action for action in self.actions if not start <= action.time < end]
        self.receipts = [receipt for receipt in self.receipts if not start <= receipt.time < end]

    def _records(self) -> Iterator[None]:
        for record, start, end in records(self.path, self.offset):
            self._line_start, self.offset = start, end
            try:
                self._take(record)
            except ODD_SHAPE:
                continue
            yield

    def _at(self, name: object, time: object) -> None:
        """Note the host's id and time for the record that is being read."""
        self._name = str(name or time)
        self._time = time if isinstance(time, str) else self._time

    def _move_to(self, cwd: object) -> None:
        if isinstance(cwd, str) and cwd.isprintable():
            self._is_from_windows = "\\" in cwd and not cwd.startswith("/")
            self._cwd = self._local(cwd)
            self.directory = self.directory or self._cwd

    def _local(self, path: str) -> str:
        """Spell a path from Windows as this machine would, which is likely to be its WSL."""
        if os.name == "nt" or not self._is_from_windows:
            return path
        path = re.sub(r"^//wsl[^/]*/[^/]+", "", path.replace("\\", "/"))
        return re.sub(r"^([A-Za-z]):/", lambda drive: f"/mnt/{drive[1].lower()}/", path)

    def _hear(self, sent: str) -> bool:
        """Keep what is the person's in a user's message, and tell whether anything was."""
        message = speakers.heard(sent)
        self._say(Said.PLAN if message.speaker is Speaker.PLAN else Said.PROMPT, message.text)
        if message.text:
            self.is_turn_over = None
            self._turn += 1
        return bool(message.text)

    def _rewind_to(self, count: int) -> None:
        """Take back all but the first passages."""
        self.rewound.update(passage.key for passage in self.passages[count:])
        del self.passages[count:]

    def _say(self, kind: Said, text: str) -> None:
        if kind is Said.REPLY:
            text = speakers.without_directives(text)
        self.private += private.spans(text)
        text = private.without_private(text).strip()
        if text:
            name, words = (crc32(part.encode("utf-8", "replace")) for part in (self._name, text))
            key = f"{name:08x}{words >> 16:04x}"
            self.passages.append(Passage(key, kind, self._moment(), text))
            self.places[key] = self._line_start

    def _moment(self) -> str:
        return dates.normal(self._time[:19] + "Z" if self._time.endswith("Z") else self._time)

    def _call(self, id: str, call: Fields) -> None:
        self._open_calls[id] = (self._line_start, call)

    def _answered(self, id: str) -> Fields:
        return self._open_calls.pop(id, (0, {}))[1]

    def _edited(self, path: str, written: str = "") -> None:
        if path.isprintable():
            path = os.path.join(self._cwd, self._local(path))
            self.actions.append(Action(self._turn, self._cwd, self._moment(), "", path, written))

    def _ran(self, command: str, output: str, *, failed: bool) -> None:
        if "memloop" in command:
            self._note_receipts(output)
        if "commit" in command and "git " in command:
            self._note_commits(command, output, failed)
        failed = failures.has_failed(command, output, exit_code=int(failed))
        self.actions.append(
            Action(self._turn, self._cwd, self._moment(), command, "", output, failed)
        )
        if failed:
            error = failures.error_line(private.without_private(output))
            if error:  # with nothing to say, it was a test such as `grep -q`
                self._say(Said.FAILURE, f"$ {_outline(command)}\n{error}")

    def _note_receipts(self, output: str) -> None:
        self.receipts += [Receipt(id, self._moment()) for id in re.findall(_RECEIPT, output)]

    def _note_commits(self, command: str, output: str, failed: bool) -> None:
        commits = [" ".join(found) for found in re.findall(_COMMITTED, output)]
        if not commits and not failed:  # as with --quiet
            commits = re.findall(_MESSAGE, command[:2000])
        for commit in commits:
            self._say(Said.COMMIT, commit)


def text_of(content: object) -> str:
    """Return the text of a message's content, which is a string or a list of blocks."""
    if isinstance(content, list):
        blocks = [block for block in content if isinstance(block, dict)]
        return "\n\n".join(b["text"] for b in blocks if b.get("text") and not b.get("thought"))
    return content if isinstance(content, str) else ""


def files_below(folder: str, *suffixes: str) -> Iterator[str]:
    for place, _, names in os.walk(folder):
        paths = (os.path.join(place, name) for name in sorted(names) if name.endswith(suffixes))
        yield from filter(os.path.isfile, paths)  # opening a pipe would wait for ever


def _outline(command: str) -> str:
    """Return a command without the body of a script or here-document, which is a file's."""
    joined = private.without_private(command).replace("\\\n", " ").strip()
    first, _, rest = joined.partition("\n")
    return plain.one_line(first) + (" …" if rest else "")


def new_lines(given: Fields) -> str:
    """Return the lines that an editing tool's arguments add."""
    old = set(text_of(given.get("old_string")).split("\n"))
    new = text_of(given.get("new_string") or given.get("content") or given.get("new_source"))
    return "\n".join(line for line in new.split("\n") if line not in old)
