"""Gather everything that the page shows, as data for JSON."""

from __future__ import annotations

import json
import os
from collections import Counter
from typing import Any

from memloop import state
from memloop.errors import MemloopError
from memloop.history import upkeep
from memloop.history.records import History
from memloop.index.filter import EVERYTHING
from memloop.model import layers
from memloop.model.entry import Entry, Kind
from memloop.model.past import Passage, PastSession, Said
from memloop.ops import rules as rules_op
from memloop.ops.brief import SHORTENED, explain
from memloop.ops.review import stale
from memloop.results import Result
from memloop.store import overrides, patches
from memloop.store.store import Store
from memloop.text import dates, plain, vocabulary, words
from memloop.text.stemming import stem
from memloop.viewer.markup import as_html
from memloop.wording import report

_MOST_SESSIONS = 500
_MOST_CHARS_OF_SESSIONS = 20_000_000
_MOST_CHARS_OF_DIFFS = 5_000_000
_MOST_CHARS_OF_A_DIFF = 100_000
_OF_A_RULE = ("id", "stops", "heeded", "overridden", "said_again")


def gather(store: Store, *, with_history: bool, is_a_copy: bool = False) -> dict[str, Any]:
    brief = explain(store, with_history=with_history)
    placings = {row["id"]: row for row in brief.pop("entries")}
    stores = [store, *store.above()]
    rules = {rule["id"]: rule for rule in rules_op.rules(store)}
    entries = [entry for each in stores for entry in _entries(each, stores, placings, is_a_copy)]
    history = upkeep.current(store.folder) if with_history and store.uses_history else None
    sessions = [_session(store, each) for each in _latest_sessions(history)] if history else []
    return {
        "project": os.path.basename(store.folder.project),
        "made": dates.now(),
        "brief": {**brief, "lacking": _lacking(brief, entries)},
        "entries": entries,
        "rules": [
            {name: rules[entry["id"]][name] for name in _OF_A_RULE}
            for entry in entries
            if entry["id"] in rules
        ],
        "month": report.month(rules_op.this_month(store)),
        "disputes": [(d.one, d.other, d.why) for each in stores for d in each.index.disputes()],
        "problems": [problem.message for problem in store.problems()],
        "hasHistory": history is not None,
        "lacksLastSession": store.uses_history and not with_history,
        "sessions": sessions,
        "olderSessions": len(history.names) - len(sessions) if history else 0,
        "search": {
            "stems": _stems([entries, sessions]),
            "stopWords": sorted(vocabulary.STOP_WORDS),
            "unspaced": words.UNSPACED,
            "russianEnding": words.RUSSIAN_ENDING,
        },
    }


def _entries(
    store: Store, stores: list[Store], placings: dict[str, dict[str, Any]], is_a_copy: bool
) -> list[dict[str, Any]]:
    stale_by_id = {result.entry.id: result for result in stale(store, diff=True)}
    uses = state.ProjectLog(store.folder).use_counts() if not store.principal else Counter()
    times_given = state.times_given(stores[0].folder) if not store.principal else Counter()
    found = []
    room = 0 if store.folder.is_for_sharing else _MOST_CHARS_OF_DIFFS
    for entry in store.index.select(EVERYTHING):
        if is_a_copy and entry.file.layer is layers.AUTO:
            continue
        patch = _patch(store, entry) if entry.patch and room > 0 else ""
        room -= len(patch)
        overriding = overrides.overriding(stores, store, entry) if store.folder.is_user else []
        text = plain.visible(entry.text)
        placing = placings.get(entry.id, {})
        fields = {
            **stale_by_id.get(entry.id, Result(entry, memory=store.label)).to_dict(),
            "text": text,
            "html": as_html(text),
            "statement": plain.inline(entry.statement, 300),
            "triggers": [plain.visible(trigger.line) for trigger in entry.triggers],
            "timesGiven": times_given[entry.id],
            "hasPatch": bool(entry.patch),
            "patch": patch,
            "overriddenBy": [other.id for other in overriding if entry.is_current],
            "kind": entry.kind,
            "personal": entry.is_personal or store.folder.is_user,
            "flags": _flags(store),
            "successor": entry.successor,
            "uses": uses[entry.id],
            "included": placing.get("included"),
            "placing": placing.get("why"),
            "remarks": placing.get("remarks"),
            "isLead": entry.is_lead,
        }
        given = {name: value for name, value in fields.items() if value}
        found.append(
            given if entry.confidence is None else {**given, "confidence": entry.confidence}
        )
    return found


def _flags(store: Store) -> list[str]:
    """List what a command needs, to reach this memory from where the page was made."""
    if store.folder.is_user:
        return ["--user"]
    return ["-C", os.path.relpath(store.folder.project, store.folder.start)] if store.label else []


def _patch(store: Store, entry: Entry) -> str:
    try:
        whole = patches.read(store.folder, entry.patch) or ""
    except MemloopError as error:
        return str(error)
    return plain.shorten(plain.visible(whole), _MOST_CHARS_OF_A_DIFF)


def _stems(items: object) -> dict[str, str]:
    """Map each word on the page to its stem, so that the page finds what `recall` does."""
    pieces = " ".join(set(json.dumps(items, ensure_ascii=False).replace("\\n", " ").split()))
    found = {*words.tokens(pieces), *map(str.lower, words.identifier_parts(pieces))}
    return {word: stem(word) for word in sorted(found) if word.isascii() and word.isalpha()}


def _lacking(brief: dict[str, Any], entries: list[dict[str, Any]]) -> list[str]:
    """List all that the brief could have had, and does not have whole."""
    placed = [entry for entry in entries if "placing" in entry and "isLead" not in entry]
    out = Counter(entry["kind"] for entry in placed if not entry.get("included"))
    shortened = sum(SHORTENED in entry.get("placing", "") for entry in entries)
    counts = [
        (max(brief["omitted"], out[Kind.NOTE]), "entry", "left out"),
        (shortened, "entry", "shortened"),
        (out[Kind.PINNED], "pinned line", "cut"),
        (out[Kind.CHANGE], "change", "left out"),
    ]
    return [f"{plain.count(count, noun)} {what}" for count, noun, what in counts if count]


def _latest_sessions(history: History) -> list[PastSession]:
    """List as many whole sessions as a page can hold, newest first."""
    ids = sorted(history.names, key=history.names.__getitem__, reverse=True)
    room = _MOST_CHARS_OF_SESSIONS
    found = []
    for session in filter(None, map(history.load, ids[:_MOST_SESSIONS])):
        room -= sum(len(passage.text) for passage in session.passages)
        if room < 0:
            break
        found.append(session)
    return sorted(found, key=lambda session: session.ended, reverse=True)


def _session(store: Store, session: PastSession) -> dict[str, Any]:
    log = state.Session(store.folder, session.id)
    return {
        "id": session.id,
        "kind": "session",
        "text": plain.inline(session.title or session.subject, 300),
        "time": session.ended,
        "host": session.host,
        "branch": session.branch,
        "files": session.paths,
        "saved": session.saved,
        "passages": list(map(_passage, session.passages)),
        "given": list(log.given().items()) if log.began else None,
    }


def _passage(passage: Passage) -> dict[str, str]:
    text = plain.visible(passage.text)
    html = "" if passage.kind in (Said.PROMPT, Said.FAILURE) else as_html(text)
    return {"kind": passage.kind.lower(), "time": passage.time, "text": text, "html": html}
