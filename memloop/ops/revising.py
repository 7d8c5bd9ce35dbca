"""Change entries that are there: reword, pin, confirm, retract, complete or condense them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memloop.anchors import finder, fingerprints
from memloop.anchors.finder import AnchorFinder
from memloop.anchors.staleness import Staleness
from memloop.base import MemloopError, replace
from memloop.model import Result, Results, Role, context, files
from memloop.model.anchor import MENTIONED, Anchor, Freshness, Verdict
from memloop.model.context import without_steps
from memloop.model.entry import WITHDRAWN, Action, Entry, Kind, Status
from memloop.model.ids import derived_id
from memloop.ops.save import receipt
from memloop.places import Folder
from memloop.rules import triggers
from memloop.secrets.redact import scrub
from memloop.store import Store, drafts
from memloop.store.admission import tidy
from memloop.store.lists import with_their_lists
from memloop.store.write import Write, writing


def edit(store: Store, id: str, text: str) -> Result:
    """Reword an entry. It keeps its id, author and date, and notes who edited it.

    New words with no trigger lines keep the old lines. The same words without them remove them.
    """
    text = tidy(text)
    with writing(store, "edit") as write:
        old = store.index.get(id)
        _check_editable(old)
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


def _check_editable(entry: Entry) -> None:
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


def pin(store: Store, ids: str | Sequence[str]) -> Results:
    """Keep entries in every brief, a subagent's too, and out of `compress`. It restores them."""
    with writing(store, "pin") as write:
        entries = with_their_lists(store.index, store.index.get_all(ids))
        for entry in entries:
            _check_pinnable(entry)
            if entry.is_cold or not entry.is_pinned:
                write.replace(entry, _restored(write, entry).pinned(write.event(Action.PINNED)))
    return write.results(entries)


def _check_pinnable(entry: Entry) -> None:
    if entry.status in (*WITHDRAWN, Status.EXPIRED):
        raise MemloopError(f"{entry.id} is {entry.status}; restore it with `memloop move` first")
    if entry.kind in (Kind.CHECKPOINT, Kind.CHANGE):
        raise MemloopError(f"{entry.id} is a {entry.kind}; save what matters in it, and pin that")


def _restored(write: Write, entry: Entry) -> Entry:
    if not entry.is_cold:
        return entry
    restored = replace(entry, section=entry.home_section).at_home()
    return restored.with_event(write.event(Action.RESTORED))


def unpin(store: Store, ids: str | Sequence[str]) -> Results:
    """Let pinned entries take their turn in the brief again."""
    with writing(store, "unpin") as write:
        entries = with_their_lists(store.index, store.index.get_all(ids))
        for entry in entries:
            if entry.is_pinned:
                write.replace(entry, entry.pinned(write.event(Action.UNPINNED)))
            else:
                write.notes.append(f"{entry.id} was not pinned.")
    return write.results(entries)


def confirm(store: Store, ids: str | Sequence[str], *, no_secret: bool = False) -> Results:
    """Record that entries are still true: anchor them anew, and let their disputes stand.

    With `no_secret`, record only that they hold no secret, whatever they look like.
    """
    with writing(store, "confirm") as write:
        entries = store.index.get_all(ids)
        for entry in entries:
            if entry.kind is Kind.SOURCE and len(entries) > 1:
                continue  # it is only named as the other's opponent
            if no_secret:
                write.replace(entry, replace(entry, has_no_secret=True))
            else:
                write.replace(entry, _confirmed(write, entry, {named.id for named in entries}))
    store.note_use([entry.id for entry in entries])
    return write.results(entries)


def _confirmed(write: Write, entry: Entry, named: set[str]) -> Entry:
    anchors = _anchored_anew(write, entry)
    opponents = [dispute.other for dispute in write.store.index.disputes_of(entry.id)]
    # Naming an opponent, or confirming changed code, says nothing about the other opponents.
    if named.intersection(opponents) or anchors != entry.anchors:
        opponents = [other for other in opponents if other in named]
    for other in opponents:
        if other not in named:
            write.notes.append(
                f"{entry.id} and {other} both stand; if {other} is wrong, retract it."
            )
    earlier = (event for event in entry.history if event.action is not Action.CONFIRMED)
    return replace(
        entry,
        anchors=anchors,
        compatible_with=(*entry.compatible_with, *opponents),
        history=(*earlier, write.event(Action.CONFIRMED)),
    )


def _anchored_anew(write: Write, entry: Entry) -> tuple[Anchor, ...]:
    anchors = []
    for verdict in Staleness(write.store).verdicts(entry):
        old = verdict.anchor
        if verdict.freshness is Freshness.GONE:
            write.notes.append(f"{entry.id} is no longer anchored to {old.target}, which is gone.")
        elif old.fingerprint != MENTIONED:
            anchors += _as_it_is_now(write.store.folder, verdict, entry.text)
    return tuple(anchors)


def _as_it_is_now(folder: Folder, verdict: Verdict, text: str) -> list[Anchor]:
    """Anchor anew. A whole file that gave a false alarm is narrowed, to spare the next."""
    old, path = verdict.anchor, verdict.path
    if verdict.is_stale and not old.symbol and (data := fingerprints.source(folder, path)):
        return finder.anchors_in(path, data, text)
    fingerprint = fingerprints.of_file(folder, path, old.symbol) if old.fingerprint else ""
    return [Anchor(path, old.symbol, fingerprint)]


def retract(store: Store, id: str, reason: str) -> Result:
    """Withdraw an entry as wrong. It stays in the cold layer, with who, when and why."""
    if not reason.strip():
        raise MemloopError("the reason is empty; say why the entry is wrong")
    with writing(store, "retract") as write:
        entry = store.index.get(id)
        if entry.status is Status.RETRACTED:
            write.notes.append(f"{entry.id} was already retracted.")
        else:
            write.retire(entry, Action.RETRACTED, reason)
    return write.result(entry)


def archive(store: Store, ids: str | Sequence[str]) -> Results:
    """Move entries to the cold layer, where recall still finds them."""
    with writing(store, "archive") as write:
        entries = with_their_lists(store.index, store.index.get_all(ids))
        for entry in entries:
            if entry.is_cold:
                write.notes.append(f"{entry.id} was already {entry.status}.")
            else:
                write.retire(entry, Action.ARCHIVED)
    return write.results(entries)


def done(store: Store, id: str, outcome: str = "") -> Result:
    """Turn a goal into a Completed entry. The goal itself goes to the archive."""
    with writing(store, "done") as write:
        goal = store.index.get(id)
        if goal.role is not Role.GOALS or goal.is_cold:
            goals = store.schema.name_for(Role.GOALS)
            raise MemloopError(
                f"{goal.id} is not an open goal; `memloop list --section '{goals}'` has those"
            )
        draft = Entry(
            section=store.schema.name_for(Role.COMPLETED),
            text=_with_outcome(goal.text, outcome.strip()),
            file=files.CONTEXT if goal.is_personal else files.MEMORY,
            context=without_steps(goal.context),
            tags=goal.tags,
            scope=goal.scope,
            sources=(goal.id,),
        )
        # The same id on every branch, so that a goal closed on two of them is one entry.
        id = derived_id(Action.DONE, goal.id, str(len(goal.life)))
        entry = write.add(replace(drafts.stamped(write, draft), id=id), copied_from=[goal])
        write.retire(goal, Action.DONE, f"as {entry.id}")
        write.notes.append(f"Closed the goal {goal.id}.")
    return receipt(write, [entry])[0]


def _with_outcome(goal: str, outcome: str) -> str:
    task, newline, details = re.sub(r" \| started: \S+", "", goal).partition("\n")
    if outcome:
        task += f" | {outcome}"
    return task + newline + details


def merge(store: Store, ids: Sequence[str], text: str | None = None) -> Result:
    """Condense entries into one that points to them, and archive them.

    With no text, theirs are joined. A text with no trigger lines keeps theirs.
    """
    with writing(store, "merge") as write:
        sources = store.index.get_all(ids)
        if len(sources) < 2:
            raise MemloopError(
                "merge needs two or more entries; to reword one, save with --supersedes"
            )
        if any(source.kind is Kind.CHANGE for source in sources):
            raise MemloopError("change records are not merged; `memloop changes pr` sums them up")
        if text is None:
            text = _joined(sources)
        else:
            text = triggers.inherited(tidy(text), (source.text for source in sources))
        entry = write.add(drafts.stamped(write, _condensed(sources, text)), copied_from=sources)
        for source in sources:
            if not source.is_cold:
                write.retire(source, Action.ARCHIVED, f"merged into {entry.id}")
        write.notes.append(f"Archived its sources: {', '.join(entry.sources)}.")
    return write.result(entry)


def _joined(sources: list[Entry]) -> str:
    statuses = {source.status for source in sources}
    if Status.CONTESTED in statuses:
        raise MemloopError("joined as they are, these could contradict each other; give --text")
    if Status.EXPIRED in statuses and len(statuses) > 1:
        raise MemloopError("joined as they are, expired text would be live again; give --text")
    if len({source.package for source in sources}) > 1:
        raise MemloopError("joined as they are, these would not say which package; give --text")
    if _shared_context(sources):
        return "\n".join(dict.fromkeys(source.text for source in sources))
    return "\n".join(dict.fromkeys(context.before(s.context, s.text) for s in sources))


def _shared_context(sources: list[Entry]) -> context.Context:
    contexts = {context.without_steps(source.context) for source in sources}
    return contexts.pop() if len(contexts) == 1 else ()


def _condensed(sources: list[Entry], text: str) -> Entry:
    anchors = {anchor.target: anchor for source in sources for anchor in source.anchors}
    packages = {source.package for source in sources}
    return Entry(
        section=sources[0].home_section,
        file=files.CONTEXT if sources[0].is_personal else files.MEMORY,
        scope=sources[0].scope,
        text=text,
        context=_shared_context(sources),
        package=packages.pop() if len(packages) == 1 else "",
        is_pinned=any(source.is_pinned for source in sources),
        tags=tuple(tag for source in sources for tag in source.tags),
        anchors=tuple(anchors.values()),
        sources=tuple(source.id for source in sources),
        expires=_latest_expiry(sources),
        confidence=_lowest_confidence(sources),
        has_no_secret=_is_vouched_for(text, sources),
    )


def _latest_expiry(sources: list[Entry]) -> str:
    expiries = [source.expires for source in sources]
    return max(expiries) if all(expiries) else ""


def _lowest_confidence(sources: list[Entry]) -> float | None:
    return min((s.confidence for s in sources if s.confidence is not None), default=None)


def _is_vouched_for(text: str, sources: list[Entry]) -> bool:
    """Tell whether the user's word that there is no secret still holds, as nothing is reworded."""
    joined = "\n".join(dict.fromkeys(source.text for source in sources))
    return text == joined and any(source.has_no_secret for source in sources)
