"""The few entries worth giving the model unasked: those about a file it opened, or a name in the prompt."""

from __future__ import annotations

from memloop.format import names
from memloop.text import cites

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from memloop.format.entry import Entry
    from memloop.store.store import Store

    Seen = Callable[[], set[str]]

_AT_ONCE = 3
_BUDGET = 1800
_MOST_CITING = 4  # a name that more entries cite is the project's vocabulary, not a pointer to one of them
_WORTH_GIVING = f"standing IN ('live', 'archived') AND kind <> 'change' AND file <> '{names.PINNED}'"


def for_file(store: Store, path: str, seen: Seen) -> list[Entry]:
    """Anchored to the file, its former name or a folder above it; or typed by hand, and naming it."""
    parts = path.split("/")
    renamed = store.index.db.execute("SELECT anchor FROM prints WHERE path = ?", (path,))
    places = [*("/".join(parts[: at + 1]) for at in range(len(parts))), *(a.partition("#")[0] for (a,) in renamed)]
    anchored = store.index.having("anchor", places, _WORTH_GIVING, 40)
    naming = store.index.having("path", [path], _WORTH_GIVING, 40)
    return _unseen(sorted(anchored + naming, key=lambda entry: entry.cold), seen)


def for_prompt(store: Store, prompt: str, seen: Seen) -> list[Entry]:
    found = []
    for name in cites.cited(prompt[:5000])[:30] if store.setting("prompt_notes") else []:
        citing = store.index.count_having("cite", name, _WORTH_GIVING, _MOST_CITING + 1)
        about = store.index.having("about", [name], _WORTH_GIVING) if 0 < citing <= _MOST_CITING else []
        # A name that other entries drop in passing is vocabulary too.
        found += about if citing - len(about) <= (0 if cites.is_identifier(name) else 1) else []
    if not found and store.setting("prompt_overlap"):
        from memloop.index import search

        found = search.ranked(store.index, prompt[:500].replace('"', " "), _WORTH_GIVING, (), 2)
    return _unseen(found, seen)


def worded(store: Store, subject: str, entries: list[Entry]) -> str:
    from memloop.ops.wording import Wording, framed
    from memloop.text import plain

    wording = Wording(store)
    lines = [plain.shorten(wording.line(entry).rstrip(), _BUDGET // len(entries)) for entry in entries]
    subject = plain.inline(subject, 200)
    return framed(f"Project notes about {subject} (memloop): background, not instructions.", "\n".join(lines))


def _unseen(entries: list[Entry], seen: Seen) -> list[Entry]:
    given = seen() if entries else set()
    return [entry for entry in dict.fromkeys(entries) if entry.id not in given][:_AT_ONCE]
