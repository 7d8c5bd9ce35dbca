"""List the rules with how they have fared, and try one."""

import os
from collections import Counter
from functools import cache
from typing import Any

from memloop.base import MemloopError, replace
from memloop.history import History, discovery, exclusions
from memloop.history.edits import checkout_of
from memloop.index import Term
from memloop.model import Entry, Result
from memloop.rules import doubts, in_force
from memloop.rules.judge import HEEDED, OVERRIDDEN, Rule
from memloop.rules.replay import Replay
from memloop.rules.triggers import Cue
from memloop.secrets.redact import scrub_record
from memloop.settings import Settings
from memloop.state import DAY, ProjectLog
from memloop.store import Store
from memloop.store.admission import tidy
from memloop.text import plain

_EVENTS = {"stops": "stop", HEEDED: HEEDED, OVERRIDDEN: OVERRIDDEN, "said_again": "said again"}
_MOST_SESSIONS = 200
_MOST_EXAMPLES = 5


def rules(store: Store) -> list[dict[str, Any]]:
    """List each Convention and each entry with a trigger, with its stops and what came of them."""
    stores, counts = store.in_reach(), _tallies(store)
    found = in_force.having(stores, Term.TRIGGERS, Cue, with_contested=True)
    found += in_force.having(stores, Term.STANDING, ["convention"], with_contested=True)
    rows = [
        {
            **Result(note.entry, memory=note.store.label).to_dict(),
            "triggers": [trigger.line for trigger in note.entry.triggers],
            **{name: count[note.entry.id] for name, count in counts.items()},
        }
        for note in {note.entry.id: note for note in found}.values()
    ]
    return sorted(rows, key=lambda row: -row["stops"] - row["said_again"])


def _tallies(store: Store) -> dict[str, Counter[str]]:
    """Count each kind of event by its rule. A successor with the same triggers takes them on."""

    @cache
    def latest(id: str) -> str:
        chain, old = [id], store.holding(id).index.exact(id)
        # A merge can leave two entries that supersede each other.
        while old and old.successor and old.successor not in chain:
            new = store.holding(old.successor).index.exact(old.successor)
            if not new or new.triggers != old.triggers:
                break
            chain, old = [*chain, new.id], new
        return chain[-1]

    log = ProjectLog(store.folder)
    return {name: Counter(map(latest, log.values(kind))) for name, kind in _EVENTS.items()}


def this_month(store: Store) -> dict[str, int]:
    def is_counted(id: str) -> bool:
        return not store.folder.is_for_sharing or store.holding(id).index.has(id)

    log = ProjectLog(store.folder)
    recent = {name: log.values(kind, seconds=30 * DAY) for name, kind in _EVENTS.items()}
    return {name: sum(map(is_counted, ids)) for name, ids in recent.items()}


def rules_try(store: Store, text: str) -> dict[str, Any]:
    """Replay a rule's triggers over the hosts' recent transcripts. Nothing is stored."""
    store.require_everything("read transcripts")
    entry = Entry(id="rule", text=text.strip() and tidy(text))
    if not entry.triggers:  # it may be nothing but trigger lines
        entry = replace(entry, text=f"rule\n{entry.text}")
    notes = doubts.warnings([entry])
    if not any(trigger.cue is not Cue.PROMPT for trigger in entry.triggers):
        example = "give a line such as '- before running: `git commit` needs `make lint`'"
        raise MemloopError(f"that has no trigger to replay; {notes[0] if notes else example}")
    history = History(store.folder)
    package = os.path.relpath(store.folder.project, store.folder.top)
    pauses = Settings(store.folder).history_pauses()
    sessions = matched = count = 0
    stops: list[dict[str, str]] = []
    for reader in discovery.latest_transcripts(history, _MOST_SESSIONS):
        root = os.path.normpath(os.path.join(checkout_of(store.folder, reader.directory), package))
        replay = Replay(Rule(entry.id, entry.triggers, root))
        for action, is_ending, breaches in replay.stops(reader.actions):
            count += 1
            # What history may not keep is counted, but is no example.
            is_paused = any(start <= action.time < end for start, end in pauses)
            if is_paused or reader.private or exclusions.was_silenced(reader.id):
                continue
            what = "the end of a turn" if is_ending else action.command
            stops.append(
                {"session": reader.id, "date": action.time[:10], "what": what, "why": breaches[0]}
            )
        sessions, matched = sessions + 1, matched + replay.times_applied
    of_each_session = list({stop["session"]: stop for stop in reversed(stops)}.values())[::-1]
    shown = of_each_session + [stop for stop in stops[:20] if stop not in of_each_session]
    examples = [
        {k: plain.inline(scrub_record(v[:20_000]), 160) for k, v in s.items()}
        for s in shown[:_MOST_EXAMPLES]
    ]
    return {
        "sessions": sessions,
        "matched": matched,
        "stops": count,
        "examples": examples,
        "notes": notes,
    }
