"""Repair what merges, crashes and hand edits leave behind."""

from __future__ import annotations

import os
from collections.abc import Iterator

from memloop import git
from memloop.format import comment, names
from memloop.format.page import Page, Slot
from memloop.markdown.outline import conflict_markers
from memloop.markdown.splice import Edit, apply
from memloop.store.store import Store
from memloop.text import plain
from memloop.text.redact import redact

_MAX_COMMITS = 200


def repair(store: Store) -> list[str]:
    """What was done, in words."""
    done: list[str] = []
    with store.write("doctor --fix") as write:
        for name in (name for name in store.folder.pages() if name in names.WRITABLE):
            source = _unspliced(store, Page(name, _unmarked(name, write.text(name), done)), done)
            source, secrets = redact(source)
            done += [f"{name}: redacted {plain.count(len(secrets), 'secret')}."] * bool(secrets)
            write.set_text(name, source)
    with store.write("doctor --fix") as write:
        repeated = "stated_id IN (SELECT stated_id FROM copies GROUP BY 1 HAVING count(*) > 1)"
        for entry in dict.fromkeys(store.index.select(repeated) + store.index.having("damage", ["strayed"])):
            if entry.file in names.WRITABLE:
                write.replace(entry, entry if entry.is_current or entry.cold else entry.in_archive())
                done.append(f"{entry.id} is now written once, as {entry.status} in {entry.section}.")
    return done


def _unmarked(name: str, source: str, done: list[str]) -> str:
    """Both sides of a conflict are kept, as a union merge would have kept them."""
    markers = conflict_markers(source)
    done += [f"{name}: removed conflict markers, keeping both sides."] * bool(markers)
    return apply(source, [Edit(start, source.find("\n", start) + 1 or len(source)) for start, _ in markers])


def _unspliced(store: Store, page: Page, done: list[str]) -> str:
    edits = []
    for run in _spliced_runs(page):
        ids = [found[1] for slot in run for found in comment.PATTERN.finditer(slot.raw)]
        whole = _from_history(store, page.name, ids)
        if len(whole) < len(set(ids)):
            done.append(f"{page.name}:{page.line_at(run[0].start)}: git has no whole copy; part these by hand.")
            continue
        edits.append(Edit(run[-1].end, run[-1].end, "".join(whole.values())))
        # A splice strands the first lines of one entry just above, where they pass for a hand-typed one.
        lines = {line.strip() for text in whole.values() for line in text.splitlines()}
        for slot in [*_stranded(page, run[0], lines), *run]:
            typed = [line for line in page.source[slot.start : slot.end].splitlines(True) if line.strip()]
            edits.append(Edit(slot.start, slot.end, "".join(t for t in typed if t.strip() not in lines)))
        done.append(f"{page.name}: restored {', '.join(whole)} from git history.")
    return apply(page.source, edits)


def _spliced_runs(page: Page) -> Iterator[list[Slot]]:
    run: list[Slot] = []
    for slot in page.slots:
        if run and not slot.spliced:
            yield run
        run = [*run, slot] if slot.spliced else []
    if run:
        yield run


def _stranded(page: Page, first: Slot, lines: set[str]) -> list[Slot]:
    above = [slot for slot in page.slots if slot.start < first.start and slot.heading == first.heading]
    return [s for s in above if "<!-- id:" not in s.raw and {t.strip() for t in s.raw.splitlines()} - {""} <= lines]


def _from_history(store: Store, name: str, ids: list[str]) -> dict[str, str]:
    """The text of each entry as it was last committed whole."""
    where, file = os.path.split(store.folder.path(name))
    whole: dict[str, str] = {}
    for commit in git.commits(where, [file], _MAX_COMMITS):
        old = Page(name, (git.file_at(where, commit.hash, file) or b"").decode("utf-8", "replace"))
        for slot in old.slots:
            found = comment.PATTERN.search(slot.raw)
            if found and found[1] in ids and not slot.spliced:
                gap = "\n" * (slot.shape != "item")
                whole.setdefault(found[1], gap + old.source[slot.start : slot.end].rstrip("\n") + "\n")
        if len(whole) == len(set(ids)):
            break
    return whole
