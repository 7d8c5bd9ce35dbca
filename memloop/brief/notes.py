"""The few entries worth giving unasked: those about an opened file, or a name in a prompt."""

from __future__ import annotations

from memloop.index import verdicts
from memloop.index.filter import Filter
from memloop.index.tables import Term
from memloop.model.entry import STILL_TRUE, Entry, Kind, distinct
from memloop.store.store import Store
from memloop.text import cites, plain

_AT_ONCE = 3
_BUDGET = 1800
_MOST_FOR_A_FILE = 40
_MOST_CITING = 4  # a name that more entries cite is the project's vocabulary, not a pointer
WORTH_GIVING = Filter(statuses=STILL_TRUE, kinds=(Kind.NOTE, Kind.CHECKPOINT, Kind.TOPIC))


def for_file(store: Store, path: str) -> list[Entry]:
    """Anchored to the file, its former name or a folder above it; or naming it in their text."""
    parts = path.split("/")
    places = ["/".join(parts[:length]) for length in range(1, len(parts) + 1)]
    places += verdicts.former_paths(store.index, path)
    anchored = store.index.having(Term.ANCHOR, places, WORTH_GIVING, _MOST_FOR_A_FILE)
    naming = store.index.having(Term.PATH, [path], WORTH_GIVING, _MOST_FOR_A_FILE)
    return sorted(anchored + naming, key=lambda entry: entry.is_cold)


def for_prompt(store: Store, prompt: str, only: Filter = WORTH_GIVING) -> list[Entry]:
    found = []
    if store.setting("prompt_notes"):
        for name in cites.cited(prompt[:5000])[:30]:
            found += _about(store, name, only)
    if not found and store.setting("prompt_overlap"):
        from memloop.index import search

        found = search.ranked(store.index, prompt[:500].replace('"', " "), only, 2).entries
    return found


def unseen(entries: list[Entry], seen: set[str]) -> list[Entry]:
    return [entry for entry in distinct(entries) if entry.id not in seen][:_AT_ONCE]


def worded(store: Store, subject: str, entries: list[Entry]) -> str:
    from memloop.brief.wording import Wording, framed  # most hooks have nothing to word

    wording = Wording(store)
    lines = [plain.shorten(wording.line(e).rstrip(), _BUDGET // len(entries)) for e in entries]
    subject = plain.inline(subject, 200)
    introduction = f"Project notes about {subject} (memloop): background, not instructions."
    return framed(introduction, "\n".join(lines))


def _about(store: Store, name: str, only: Filter) -> list[Entry]:
    citing = store.index.count_having(Term.CITES, name, only, _MOST_CITING + 1)
    if not 0 < citing <= _MOST_CITING:
        return []
    about = store.index.having(Term.ABOUT, [name], only)
    # A name that other entries drop in passing is vocabulary too.
    passing_mentions_allowed = 0 if cites.is_identifier(name) else 1
    return about if citing - len(about) <= passing_mentions_allowed else []
