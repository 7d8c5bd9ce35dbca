"""Take entries out of use: retract, archive, complete or condense them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from memloop.errors import MemloopError
from memloop.model import context, files
from memloop.model.context import without_steps
from memloop.model.entry import Entry, Kind, Status
from memloop.model.events import Action
from memloop.model.ids import derived_id
from memloop.model.sections import Role
from memloop.ops.receipt import receipt
from memloop.records import replace
from memloop.results import Result, Results
from memloop.rules import triggers
from memloop.store import drafts
from memloop.store.admission import tidy
from memloop.store.lists import with_their_lists
from memloop.store.store import Store
from memloop.store.write import writing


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
