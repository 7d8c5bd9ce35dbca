"""Decide whether a session is breaking a rule, from its log and from the working tree.

The hooks and the replay of old transcripts both ask here, so that they cannot disagree.
"""

from __future__ import annotations

import os
import time
from collections import Counter
from functools import cache
from zlib import crc32

from memloop import git
from memloop.base import Record
from memloop.disk import fs
from memloop.places.checkout import Checkout, arrived_since
from memloop.rules import matching, work
from memloop.rules.triggers import Cue, Trigger
from memloop.state import EDITED, TURN, Log
from memloop.text import failures, shell
from memloop.text.shell import Command

BASELINE = "baseline"  # an event of the log, after which what is added is the session's own
HEEDED, OVERRIDDEN = "heeded", "overridden"
ABOUT_FILES = (Cue.ADDING, Cue.EDITING)

_MOST_BYTES = 2**21
_MOST_FILES = 2000


class Rule(Record):
    id: str
    triggers: tuple[Trigger, ...]
    root: str  # the folder that its globs start from
    is_confined: bool = False  # it is a package's, and holds only for commands that run there


class Breach(Record):
    words: str
    key: str = ""  # if it has one, it is given only once


class Files:
    """What a judge is told of the files that a session has changed."""

    def findings(self, trigger: Trigger, path: str) -> list[str]:
        """List the lines that were added to a file, or the file if it was changed."""
        raise NotImplementedError

    def is_scratch(self, path: str) -> bool:
        return False


class Judge:
    def __init__(self, log: Log, files: Files, agent: str = "") -> None:
        self._log = log
        self._files = files
        self._agent = agent
        self._stops: list[str] = []
        self.times_applied = 0
        self.outcomes: list[tuple[str, str]] = []  # how a stop ended, and its rule's id

    def before_command(
        self, rule: Rule, line: list[Command], cwd: str, *, has_seen_the_stop: bool = True
    ) -> list[str]:
        """Say how a line breaks a rule, if it is to be stopped for that."""
        matches = [
            (trigger, line[: at + 1])
            for trigger in rule.triggers
            for at in matching.positions(matching.command_of(trigger), line)[:20]
            if not rule.is_confined or _name(rule, os.path.join(cwd, line[at].folder, "x"))
        ]
        if not matches:
            return []
        breaches = [each for match in matches for each in self._breaches(rule, *match, cwd)]
        if not has_seen_the_stop and self._was_stopped(rule, "command"):
            return _words(breaches)
        can_tell = any(each.unless or each.needs or each.cue in ABOUT_FILES for each, _ in matches)
        return self._verdict(rule, "command", breaches, can_tell=can_tell)

    def after_success(
        self, rule: Rule, line: list[Command], output: str, *, has_status: bool = True
    ) -> None:
        """Note the commands that a rule needs. Where there is no status, the output decides."""
        hidden = len(shell.with_hidden_status(line) if has_status else line)
        for needed in {text for trigger in rule.triggers for text in trigger.needs}:
            found = matching.positions(needed, line, through_wrappers=True)
            if found and (found[-1] >= hidden or not failures.has_findings(output)):
                self._log.note(f"ran {needed}")

    def before_finishing(self, rule: Rule, *, is_continued: bool) -> list[str]:
        """Say how a turn breaks a rule. One that was continued already is only judged."""
        changed = [_name(rule, path) for path in self._log.values(EDITED, since=(TURN,))]
        triggers = [
            trigger
            for trigger in rule.triggers
            if trigger.cue in (Cue.FINISHING, *ABOUT_FILES)
            and any(map(trigger.covers, filter(None, changed)))
        ]
        if not triggers or (is_continued and not self._was_stopped(rule, "turn")):
            return []
        if not is_continued and self._was_stopped(rule, "turn"):  # that turn was interrupted
            self._log.note(f"passed turn {self._agent} {rule.id}")
        breaches = [each for trigger in triggers for each in self._breaches(rule, trigger, [], "")]
        return self._verdict(rule, "turn", breaches, can_tell=True)

    def withdraw_stops(self) -> None:
        """Note that what this judge asked for was not stopped after all, so no retry follows."""
        while self._stops:
            self._log.note(f"passed {self._stops.pop()}")

    def _verdict(
        self, rule: Rule, what: str, breaches: list[Breach], *, can_tell: bool
    ) -> list[str]:
        """Stop for what is new, unless this is the attempt after a stop, which always runs."""
        self.times_applied += 1
        if self._was_stopped(rule, what):
            self._log.note(f"passed {what} {self._agent} {rule.id}")
            if can_tell:
                outcome = OVERRIDDEN if breaches else HEEDED
                self.outcomes.append((outcome, rule.id))
                self._log.note(f"{outcome} {rule.id}")
            return []
        # What was put right and is done again is a new finding.
        given = self._log.values("breach", since=("emptied", f"{HEEDED} {rule.id}"))
        fresh = [each for each in breaches if each.key not in given]
        for key in filter(None, (each.key for each in fresh)):
            self._log.note("breach", key)
        # Unless the stop is on record, the retry would be stopped too.
        if fresh and self._log.note(f"stopped {what} {self._agent} {rule.id}"):
            self._stops.append(f"{what} {self._agent} {rule.id}")
            return _words(fresh)
        return []

    def _was_stopped(self, rule: Rule, what: str) -> bool:
        subject = f"{what} {self._agent} {rule.id}"
        stop = f"stopped {subject}"
        # A retry may wait for the user's answer. Any later, the command is a new breach.
        has_lapsed = what == "command" and len(self._log.values(TURN, since=(stop,))) > 1
        return not has_lapsed and bool(
            self._log.values(stop, since=(f"passed {subject}", "emptied"))
        )

    def _breaches(
        self, rule: Rule, trigger: Trigger, line: list[Command], cwd: str
    ) -> list[Breach]:
        """List how a trigger is broken. `line` ends with the command that it matched, if any."""
        if trigger.cue in ABOUT_FILES:
            return self._in_files(rule, trigger)
        if line and any(matching.has(line[-1].forms[0], each) for each in trigger.unless):
            return []
        if trigger.needs:
            return self._unmet_need(rule, trigger, line, cwd)
        if trigger.unless:
            return [Breach(f"`{trigger.text}` has no `{'` or `'.join(trigger.unless)}`")]
        once = "" if trigger.every_time else f"{self._agent} {rule.id}"
        return [Breach(f"this runs `{trigger.text}`", once)]

    def _unmet_need(
        self, rule: Rule, trigger: Trigger, line: list[Command], cwd: str
    ) -> list[Breach]:
        breaks = [at for at, each in enumerate(line) if each.operator not in ("&&", "|", "|&")]
        chain = line[max(breaks, default=0) : -1]
        if any(matching.positions(text, chain, through_wrappers=True) for text in trigger.needs):
            return []
        since = tuple(f"ran {text}" for text in trigger.needs)
        paths = self._log.values(EDITED, since=since) + work.written_by(line[:-1], cwd)
        names = {path: _name(rule, path) for path in paths}
        covered = (path for path in reversed(names) if names[path] and trigger.covers(names[path]))
        changed = next((names[path] for path in covered if not self._files.is_scratch(path)), "")
        needed = "` or `".join(trigger.needs)
        return [Breach(f"`{needed}` has not succeeded since {changed} changed")] if changed else []

    def _in_files(self, rule: Rule, trigger: Trigger) -> list[Breach]:
        breaches = []
        for path in dict.fromkeys(self._log.values(EDITED, since=(BASELINE,))):
            name = _name(rule, path)
            for found in (
                self._files.findings(trigger, path) if name and trigger.covers(name) else ()
            ):
                key = f"{rule.id} {crc32(f'{path} {found}'.encode('utf-8', 'replace'))}"
                what = f"gained the line: {found}" if trigger.cue is Cue.ADDING else "was changed"
                breaches.append(Breach(f"{name} {what}", key))
        return breaches


def _words(breaches: list[Breach]) -> list[str]:
    return list(dict.fromkeys(each.words for each in breaches))


def _name(rule: Rule, path: str) -> str:
    """Return a path from the rule's root; nothing, if it is outside."""
    path, root = os.path.normpath(path), os.path.join(rule.root, "")
    return path[len(root) :].replace(os.sep, "/") if path.startswith(root) else ""


class Tree(Files):
    def __init__(self, log: Log, top: str) -> None:
        self._log = log
        self._top = top
        self._now = cache(_text_of)
        self._committed = cache(self._in_commits)
        self._ignore_rule = cache(git.ignore_rule)

    def note_baseline(self, triggers: list[Trigger]) -> None:
        """Note the commit, and the lines that uncommitted files have before the session's work."""
        self._log.note(BASELINE, git.commit_id(self._top))
        adding = [trigger for trigger in triggers if trigger.cue is Cue.ADDING]
        for name in git.uncommitted_files(self._top)[:_MOST_FILES] if adding else ():
            path = os.path.join(self._top, *name.split("/"))
            for trigger in adding:
                if lines := trigger.lines_in(self._now(path) or ""):
                    self._log.note(f"had {trigger.text} {path}", " ".join(map(_digest, lines)))

    def findings(self, trigger: Trigger, path: str) -> list[str]:
        if trigger.cue is Cue.EDITING:
            return [path] if self._now(path) not in self._committed(path) else []
        lines = trigger.lines_in(self._now(path) or "")
        noted = self._log.last(f"had {trigger.text} {path}", since=(BASELINE,)).split()
        had = Counter(noted)
        for text in self._committed(path) if lines else ():
            had |= Counter(map(_digest, trigger.lines_in(text or "")))
        added = Counter(map(_digest, lines)) - had
        found = [line for line in dict.fromkeys(lines) if _digest(line) in added]
        return [] if found and self.is_scratch(path) else found

    def is_scratch(self, path: str) -> bool:
        """Tell whether a file can be in no commit: it is ignored, or it came and went."""
        if os.path.lexists(path):
            return bool(self._ignore_rule(*os.path.split(path)))
        return set(self._committed(path)) == {None}

    def _in_commits(self, path: str) -> list[str | None]:
        """Read a file as it was at the baseline, and as a checkout or pull has since brought it."""
        checkout = Checkout.around(os.path.dirname(path))  # it may be a worktree within this one
        if not checkout:
            return [None]
        arrived = arrived_since(checkout, float(self._log.last(TURN) or time.time()))
        commits = filter(None, [self._log.last(BASELINE) or "HEAD", arrived])
        name = os.path.relpath(path, checkout.top).replace(os.sep, "/")
        return [_decoded(git.file_at(checkout.top, commit, name)) for commit in commits]


def _text_of(path: str) -> str | None:
    if os.path.isfile(path) and os.path.getsize(path) > _MOST_BYTES:
        return fs.signature(path)
    return _decoded(fs.read_bytes(path)) if os.path.isfile(path) else None


def _decoded(data: bytes | None) -> str | None:
    return None if data is None else data.decode("utf-8", "replace").replace("\r\n", "\n")


def _digest(line: str) -> str:
    return f"{crc32(line.encode('utf-8', 'replace')):08x}"
