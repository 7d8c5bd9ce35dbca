"""Add entries: save, checkpoint and done."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from memloop import libraries
from memloop.disk import sessions
from memloop.errors import MemloopError
from memloop.format import names
from memloop.format.entry import Entries, Entry
from memloop.ops import drafts
from memloop.store.intake import tidy
from memloop.store.store import Store

if TYPE_CHECKING:
    from memloop.store.write import Write


def save(
    store: Store,
    section: str,
    text: str,
    *,
    supersedes: str | Sequence[str] = (),
    reason: str = "",
    sources: Sequence[str] = (),
    tags: Sequence[str] = (),
    scope: str = "",
    anchors: Sequence[str] = (),
    expires: str = "",
    confidence: float | str | None = None,
    author: str = "",
) -> Entry:
    """Add an entry. An exact repeat is not stored again: the entry that is already there comes back."""
    store.author = author or store.author
    links = {"supersedes": drafts.listed(supersedes), "sources": drafts.listed(sources)}
    draft = drafts.draft(section, text, tags, scope, anchors, expires, confidence).but(**links)
    return _save_all(store, [draft], reason)[0]


def save_batch(
    store: Store,
    markdown: str,
    *,
    tags: Sequence[str] = (),
    scope: str = "",
    expires: str = "",
    confidence: float | str | None = None,
) -> Entries:
    """Add many entries, all or none, from Markdown: `## Section` headings with entries under them."""
    libraries.provide()
    from memloop.format.batch import read_batch

    found = []
    for typed in read_batch(markdown):
        given = ([*drafts.listed(tags), *typed.tags], typed.scope or scope, typed.anchors)
        loose = {key: value for key, value in typed.unknown}  # noqa: C416 - the pairs are lists
        surety = loose.get("confidence", confidence) if typed.confidence is None else typed.confidence
        draft = drafts.draft(typed.section, typed.text, *given, typed.expires or loose.get("expires", expires), surety)
        found.append(draft.but(supersedes=typed.supersedes, sources=typed.sources))
    return _save_all(store, found, "")


def checkpoint(store: Store, title: str, body: str = "", *, tags: Sequence[str] = (), scope: str = "") -> Entry:
    """Add to the personal Checkpoint Log."""
    return save(store, names.LOG_SECTION, f"{tidy(title)}\n{body}", tags=tags, scope=scope)


def done(store: Store, id: str, outcome: str = "") -> Entry:
    """Turn a goal into a Completed entry. The goal itself goes to the archive."""
    with store.write("done") as write:
        goal = store.index.get(id)
        if goal.section != names.GOALS or goal.cold or goal.is_personal:
            raise MemloopError(f"{goal.id} is not an open goal; `memloop list --section '{names.GOALS}'` has those")
        task, newline, rest = re.sub(r" \| started: \S+", "", goal.text).partition("\n")
        text = " | ".join(filter(None, [task, outcome.strip()])) + newline + rest
        draft = Entry(section=names.COMPLETED, text=text, tags=goal.tags, scope=goal.scope, sources=[goal.id])
        entry = write.add(drafts.stamped(write, draft))
        write.retire(goal, "done", f"as {entry.id}")
        write.notes.append(f"Closed the goal {goal.id}.")
    return _receipt(write, [entry])[0]


def _save_all(store: Store, wanted: list[Entry], reason: str) -> Entries:
    with store.write("save") as write:
        from memloop.ops.filing import Filing

        filing = Filing(write, reason)
        entries = filing.file_all(wanted)
    return _receipt(write, entries)


def _receipt(write: Write, entries: list[Entry]) -> Entries:
    from memloop.ops import advice

    store, saved = write.store, write.result(*entries)
    sessions.note_write(store.folder, [entry.id for entry in saved if entry.kind == "checkpoint"])
    saved.notes += advice.on_limits(store, {entry.section for entry in saved})
    for entry in saved[:20]:
        saved.notes += [f"{entry.id} has expired already, so it is not in the brief."] * (entry.status == "expired")
        saved.notes += advice.on_conflicts(store, entry)
        entry.similar = advice.similar(store, entry)
    return saved
