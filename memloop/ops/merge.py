from __future__ import annotations

from collections.abc import Sequence

from memloop.errors import MemloopError
from memloop.model import context, files, triggers
from memloop.model.entry import Entry, Kind, Status
from memloop.model.events import Action
from memloop.results import Result
from memloop.store import drafts
from memloop.store.rules import tidy
from memloop.store.store import Store
from memloop.store.write import writing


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
