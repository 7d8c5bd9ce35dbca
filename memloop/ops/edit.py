from __future__ import annotations

from memloop.anchors.finder import AnchorFinder
from memloop.errors import MemloopError
from memloop.model import triggers
from memloop.model.anchor import Anchor
from memloop.model.entry import WITHDRAWN, Entry, Kind
from memloop.model.events import Action
from memloop.records import replace
from memloop.results import Result
from memloop.secrets.redact import scrub
from memloop.store.rules import tidy
from memloop.store.store import Store
from memloop.store.write import writing


def edit(store: Store, id: str, text: str) -> Result:
    """Reword an entry. It keeps its id, author and date, and notes who edited it.

    New words with no trigger lines keep the old lines. The same words without them remove them.
    """
    text = tidy(text)
    with writing(store, "edit") as write:
        old = store.index.get(id)
        _check(old)
        if old.date:
            text = store.schema.section(old.section).dated(text, old.date)
        if text != old.statement:
            text = triggers.inherited(text, [old.text])
        if text == old.text:
            write.notes.append(f"{old.id} says that already.")
        else:
            # What let the old words stand, or pass as no secret, says nothing of the new.
            new = replace(old, text=text, compatible_with=(), has_no_secret=False)
            new = replace(new, anchors=_anchors(store, old, new.statement))
            write.replace(old, new.with_event(write.event(Action.EDITED)))
    return write.result(old)


def _check(entry: Entry) -> None:
    if entry.status in WITHDRAWN:
        raise MemloopError(f"{entry.id} was {entry.status}, and stays as it was; save a new entry")
    if entry.kind is Kind.CHANGE:
        raise MemloopError(f"{entry.id} is a change record; edit {entry.file} by hand")


def _anchors(store: Store, old: Entry, statement: str) -> tuple[Anchor, ...]:
    """Anchor a reworded entry. That checks no code, so an old anchor keeps its fingerprint."""
    kept = [a for a in old.anchors if a.is_named_in(statement) or not a.is_named_in(old.statement)]
    if not old.depends_on_code:
        return tuple(kept)
    paths = {anchor.path for anchor in kept}
    named = AnchorFinder(store.folder).named_in(scrub(statement))
    return (*kept, *(anchor for anchor in named if anchor.path not in paths))
