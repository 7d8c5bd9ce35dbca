"""Gather everything that the page shows, as data for JSON."""

from __future__ import annotations

import os
import re
from collections import Counter
from typing import Any

import mistune

from memloop.disk import state
from memloop.history import upkeep
from memloop.index.filter import EVERYTHING
from memloop.model.entry import Kind
from memloop.model.past import PastSession, Said
from memloop.ops.brief import SHORTENED, explain
from memloop.ops.stale import stale
from memloop.results import Result
from memloop.store.store import Store
from memloop.text import dates, plain, vocabulary, words

_MOST_SESSIONS = 500
_MOST_CHARS_OF_A_SESSION = 20_000
_LONGEST_PASSAGE = 2000

_LONGEST = 20_000  # characters; a longer text is shown as it is
_MAY_BE_MARKUP = re.compile(r"[*_`\[\n|~#>\\]|://")
_SAFE_LINK = re.compile(r"(?i)https?://|mailto:")


def gather(store: Store, *, with_history: bool) -> dict[str, Any]:
    brief = explain(store, with_history=with_history)
    placings = {row["id"]: row for row in brief.pop("entries")}
    stores = [store, *store.above()]
    entries = [entry for each in stores for entry in _entries(each, placings)]
    history = upkeep.current(store.folder) if with_history and store.uses_history else None
    ids = sorted(history.names, key=history.names.__getitem__, reverse=True) if history else []
    sessions = filter(None, map(history.load, ids[:_MOST_SESSIONS])) if history else ()
    return {
        "project": os.path.basename(store.folder.project),
        "made": dates.now(),
        "brief": {**brief, "lacking": _lacking(brief, entries)},
        "entries": entries,
        "disputes": [(d.one, d.other, d.why) for each in stores for d in each.index.disputes()],
        "problems": [problem.message for problem in store.problems()],
        "hasHistory": history is not None,
        "sessions": sorted(map(_session, sessions), key=lambda s: s["time"], reverse=True),
        "olderSessions": len(ids[_MOST_SESSIONS:]),
        "search": {
            "stopWords": sorted(vocabulary.STOP_WORDS),
            "unspaced": words.UNSPACED,
            "russianEnding": words.RUSSIAN_ENDING,
        },
    }


def _entries(store: Store, placings: dict[str, dict[str, Any]]) -> list[dict[str, Any]]:
    stale_by_id = {result.entry.id: result for result in stale(store, diff=True)}
    uses = state.ProjectLog(store.folder).use_counts() if not store.principal else Counter()
    found = []
    for entry in store.index.select(EVERYTHING):
        text = plain.visible(entry.text)
        placing = placings.get(entry.id, {})
        fields = {
            **stale_by_id.get(entry.id, Result(entry, memory=store.label)).to_json(),
            "text": text,
            "html": "" if entry.kind is Kind.CHANGE else as_html(text),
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
    return ["-C", store.folder.project] if store.label else []


def _lacking(brief: dict[str, Any], entries: list[dict[str, Any]]) -> list[str]:
    """List all that the brief could have had, and does not have whole."""
    out = Counter(e["kind"] for e in entries if "placing" in e and not e.get("included"))
    shortened = sum(SHORTENED in entry.get("placing", "") for entry in entries)
    counts = [
        (brief["omitted"], "entry", "left out"),
        (shortened, "entry", "shortened"),
        (out[Kind.PINNED], "pinned line", "cut"),
        (out[Kind.CHANGE], "change", "left out"),
    ]
    return [f"{plain.count(count, noun)} {what}" for count, noun, what in counts if count]


def _session(session: PastSession) -> dict[str, Any]:
    finals = session.final_replies()
    telling = [p for p in session.passages if p.kind is not Said.REPLY or p in finals]
    passages = []
    room = _MOST_CHARS_OF_A_SESSION
    for passage in telling:
        text = plain.shorten(plain.visible(passage.text), _LONGEST_PASSAGE)
        if (room := room - len(text)) < 0:
            break
        passages.append({"kind": passage.kind, "time": passage.time, "text": text})
    return {
        "id": session.id,
        "kind": "session",
        "text": plain.inline(session.title or session.subject, 300),
        "time": session.ended,
        "host": session.host,
        "branch": session.branch,
        "files": session.paths,
        "saved": session.saved,
        "passages": passages,
        "morePassages": len(session.passages) - len(passages),
    }


class _Renderer(mistune.HTMLRenderer):
    def link(self, text: str, url: str, title: str | None = None) -> str:
        """Render a link. A path leads nowhere from this page, so it is only shown."""
        address = mistune.escape(url)
        if _SAFE_LINK.match(url):
            return f'<a href="{address}" rel="noreferrer" target="_blank">{text}</a>'
        return f"{text} (<code>{address}</code>)"

    def image(self, text: str, url: str, title: str | None = None) -> str:
        return self.link(f"image: {text}", url)

    def heading(self, text: str, level: int, **attrs: object) -> str:
        return f"<h4>{text}</h4>\n"


_markdown = mistune.create_markdown(
    renderer=_Renderer(escape=True), hard_wrap=True, plugins=["table", "strikethrough"]
)


def as_html(text: str) -> str:
    """Render Markdown; empty if the text is best shown as it is."""
    if len(text) > _LONGEST or not _MAY_BE_MARKUP.search(text):
        return ""
    try:
        return str(_markdown(text))
    except RecursionError:
        return ""
