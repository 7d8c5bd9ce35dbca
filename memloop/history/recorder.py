"""Bring a session's record up to date with its transcript."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from itertools import dropwhile

from memloop import state
from memloop.base import Record, Word, replace
from memloop.history import exclusions
from memloop.history.edits import WasLeftSo, gather
from memloop.history.exclusions import Silenced
from memloop.history.records import History
from memloop.hosts import transcripts
from memloop.hosts.transcripts.base import BaseReader
from memloop.model import Passage, PastSession, Said
from memloop.places.locate import place_of
from memloop.secrets import echoes
from memloop.secrets.private import without_private
from memloop.secrets.redact import scrub, scrub_record
from memloop.settings import Settings
from memloop.text import dates, plain

MAX_PASSAGE = 20_000
_MAX_LINE_OF_A_FAILURE = 300
_KEY_OF_TEXT = 4  # the digits at the end of a passage's key, which depend only on its words
_UNWRITTEN = "unwritten"  # the key of a reply that a hook was told of before the transcript had it


class Outcome(Word):
    ADDED = "added"
    UPDATED = "updated"
    UNCHANGED = "unchanged"
    EMPTY = "with nothing to keep"
    FORGOTTEN = "forgotten"
    TOO_OLD = "older than history_days"
    NOT_UNDERSTOOD = "not understood"
    PUT_OFF = "too long to redact now"


class Source(Record):
    id: str
    host: str
    transcript: str
    branch: str = ""
    last_reply: str | None = None  # given as a turn ends


class Recorder:
    """Makes every record, and leaves out of it what was said while history was off."""

    def __init__(self, history: History, days: int, was_left_so: WasLeftSo) -> None:
        self._history = history
        self._oldest_day = dates.days_from_now(-days)
        self._was_left_so = was_left_so
        self._pauses = Settings(history.folder).history_pauses()
        self._silenced = Silenced()

    def record(self, source: Source, most_chars: int | None = None) -> Outcome:
        """Bring one record up to date, unless there is more than `most_chars` to redact."""
        if self._history.is_forgotten(source.id):
            return Outcome.FORGOTTEN
        old = self._history.load(source.id)
        status = os.stat(source.transcript)
        # What was private is kept nowhere, so it is read again to know a repeat of it.
        offset = old.offset if old and old.offset <= status.st_size and not old.has_private else 0
        reader, offset = _read(source, offset)
        if not old and not reader.is_understood:
            return Outcome.NOT_UNDERSTOOD

        session = old or PastSession(source.id, source.host)
        fresh = self._wanted(source.id, reader, offset, dates.moment(status.st_mtime))
        if most_chars and _chars_to_redact(fresh, session) > most_chars:
            return Outcome.PUT_OFF
        session = self._with_passages(session, fresh, source, reader)
        if not session.passages:
            self._history.remove(source.id)
            return Outcome.EMPTY
        return self._keep(self._described(session, source, reader), old)

    def _with_passages(
        self, session: PastSession, fresh: list[Passage], source: Source, reader: BaseReader
    ) -> PastSession:
        allowed = self._outside_pauses(fresh, reader, source.host)
        left_out = {passage.key for passage in fresh} - {passage.key for passage in allowed}
        if session.has_gap or len(allowed) < len(fresh):
            # A summary or a title can repeat what was said in the gap.
            fresh = [passage for passage in allowed if passage.kind is not Said.SUMMARY]
            session, reader.title = replace(session, has_gap=True), ""
        clean = _cleaner(reader, min((passage.time for passage in fresh), default=dates.now()))
        reader.title = clean(reader.title)
        passages = _joined(session.passages, fresh, reader, clean)
        is_mid_turn = source.last_reply is None and _is_mid_turn(session, passages, reader)
        if not reader.passages or reader.passages[-1].key not in left_out:
            passages = _with_last_reply(passages, clean(source.last_reply or ""))
        has_private = session.has_private or bool(reader.private)
        return replace(
            session, passages=tuple(passages), is_mid_turn=is_mid_turn, has_private=has_private
        )

    def _keep(self, session: PastSession, old: PastSession | None) -> Outcome:
        if session.ended < self._oldest_day:
            return Outcome.TOO_OLD
        if session == old:
            return Outcome.UNCHANGED
        self._history.store(session)
        return Outcome.UPDATED if old else Outcome.ADDED

    def _wanted(self, id: str, reader: BaseReader, offset: int, modified: str) -> list[Passage]:
        fresh = [p if p.time else replace(p, time=modified) for p in reader.passages]
        if fresh and not offset:
            copied = self._history.keys_of_parent(id, fresh[0].key, fresh[0].time[:10])
            own = [passage for passage in fresh if passage.key not in copied]
            if reader.parent:
                said_before = {
                    key[-_KEY_OF_TEXT:] for key in self._history.keys_ever(reader.parent)
                }
                own = list(dropwhile(lambda p: p.key[-_KEY_OF_TEXT:] in said_before, own))
            if len(own) < len(fresh):
                reader.drop_work("", own[0].time if own else modified)
            fresh = own
        return fresh

    def _outside_pauses(self, fresh: list[Passage], reader: BaseReader, host: str) -> list[Passage]:
        turns = self._silenced.turns_since(fresh[0].time) if fresh else []
        silenced = {passage.key for turn in turns for passage in turn}
        for start, end in self._pauses:
            reader.drop_work(start, end)
        for turn in (turn for turn in turns if turn[-1].key in reader.places):
            reader.drop_work(
                turn[0].time, dates.moment(dates.seconds(turn[-1].time or dates.now()) + 1)
            )

        def is_left_out(passage: Passage) -> bool:
            is_paused = any(start <= passage.time < end for start, end in self._pauses)
            return is_paused or passage.key in silenced

        # A fork may have given its parent's words new times, so the parent is asked for the old.
        inherited = _passages_of(reader.parent, host) if self._pauses or silenced else []
        unheard = {passage.text for passage in inherited if is_left_out(passage)}
        return [p for p in fresh if not is_left_out(p) and p.text not in unheard]

    def _described(self, session: PastSession, source: Source, reader: BaseReader) -> PastSession:
        was_placed = bool(session.directory)
        times = [passage.time for passage in session.passages if dates.normal(passage.time)]
        log = state.Session(self._history.folder, session.id)
        saved = [*session.saved, *(receipt.entry for receipt in reader.receipts), *log.written()]
        session = replace(
            session,
            title=plain.inline(reader.title, 200) or session.title,
            branch=plain.visible(scrub(reader.branch or source.branch)) or session.branch,
            started=min(times, default=session.started),
            ended=max(times, default=session.ended),
            saved=tuple(dict.fromkeys(saved)),
            directory=session.directory or reader.directory,
            offset=reader.offset,
            is_headless=session.is_headless or reader.is_headless,
        )
        if not was_placed:
            worktree, package = place_of(session.directory)
            checkout = self._history.identity.checkout
            session = replace(session, worktree=worktree, package=package, checkout=checkout)
        edits = [(action.path, action.cwd) for action in reader.actions if action.path]
        if not session.has_gap:  # only the hooks see what a shell command changed
            edits += [(path, "") for path in log.values(state.EDITED, since=("recorded",))]
        files = gather(self._history.folder, session, edits, self._was_left_so)
        return replace(session, files=files)


def _read(source: Source, offset: int) -> tuple[BaseReader, int]:
    """Read from the offset; or from the start, if what is new takes back what came before."""
    reader = transcripts.reader_of(source.host)(source.transcript)
    reader.read(offset)
    return _read(source, 0) if offset and reader.rewinds_past_offset else (reader, offset)


def _is_mid_turn(old: PastSession, passages: list[Passage], reader: BaseReader) -> bool:
    """Tell whether a session is at work, when no hook has just said that its turn is over."""
    if reader.is_turn_over is not None:
        return not reader.is_turn_over
    prompts = [passage for passage in passages if passage.kind is Said.PROMPT]
    return old.is_mid_turn or len(prompts) > len(old.texts(Said.PROMPT))


def _chars_to_redact(fresh: list[Passage], session: PastSession) -> int:
    known = {passage.key for passage in session.passages}
    return sum(min(len(p.text), 2 * MAX_PASSAGE) for p in fresh if p.key not in known)


def _passages_of(id: str, host: str) -> list[Passage]:
    """Read a session's transcript, and those of the sessions that it was forked from."""
    reader_class = transcripts.reader_of(host)
    paths = list(reader_class.transcripts())
    found: list[Passage] = []
    while id and (path := next((path for path in paths if id in os.path.basename(path)), "")):
        paths.remove(path)
        reader = reader_class(path)
        reader.read()
        found += reader.passages
        id = reader.parent
    return found


def _joined(
    old: Sequence[Passage], fresh: list[Passage], reader: BaseReader, clean: Callable[[str], str]
) -> list[Passage]:
    known = {passage.key: passage for passage in old}
    joined = dict(known) if reader.is_append_only or not reader.is_understood else {}
    for passage in fresh:
        joined[passage.key] = known.get(passage.key) or _redacted(passage, clean)
    if any(passage.kind is Said.REPLY and passage.key not in known for passage in fresh):
        joined.pop(_UNWRITTEN, None)
    rewound = {*reader.rewound, _UNWRITTEN} if reader.rewound else set()
    return [passage for passage in joined.values() if passage.text and passage.key not in rewound]


def _with_last_reply(passages: list[Passage], reply: str) -> list[Passage]:
    if not passages or not reply:
        return passages
    last = passages[-1]
    if last.kind is Said.REPLY and last.text in reply:
        return passages
    return [*passages, Passage(_UNWRITTEN, Said.REPLY, last.time, reply)]


def _redacted(passage: Passage, clean: Callable[[str], str]) -> Passage:
    text = clean(passage.text)
    if passage.kind is Said.FAILURE:
        text = "\n".join(plain.shorten(line, _MAX_LINE_OF_A_FAILURE) for line in text.split("\n"))
    return replace(passage, text=text)


def _cleaner(reader: BaseReader, since: str) -> Callable[[str], str]:
    """Make the function that redacts and shortens each text of a reading."""
    private = echoes.of_private(reader.private)
    purged = exclusions.unwanted_since(since)

    def clean(text: str) -> str:
        # It is redacted past the cut, so that no half of a secret stays.
        text = plain.visible(plain.encodable(without_private(text)[: 2 * MAX_PASSAGE]))
        text = echoes.without_echoes(
            echoes.without_echoes(text, private, "private"), purged, "purged"
        )
        return plain.shorten(scrub_record(text), MAX_PASSAGE).strip() if text else ""

    return clean
