"""Tell a session that is open of the Conventions that were saved or withdrawn elsewhere."""

from __future__ import annotations

from memloop.base import TYPE_CHECKING
from memloop.hooks.call import Call
from memloop.model import STILL_TRUE, Entry, Kind, Role
from memloop.text import plain

if TYPE_CHECKING:
    from memloop.recall.priority import Loaded

_MOST = 8
_WITHDRAWN = "These Conventions have been withdrawn or replaced, and no longer hold:"


def keys(standing: list[Entry]) -> list[str]:
    """Name each Convention among the standing entries by its id and its words."""
    rules = (e for e in standing if e.role is Role.CONVENTIONS and e.kind is Kind.NOTE)
    return sorted(f"{entry.id}:{entry.saying}" for entry in rules if not entry.is_lead)


def note_known(call: Call, standing: list[Entry]) -> None:
    call.session.note("conventions", " ".join(keys(standing)))


def give(call: Call, now: list[str]) -> None:
    """`now` has the present keys. What the session wrote itself is no news to it."""
    noted = call.session.values("conventions")
    if not noted or (known := set(noted[-1].split())) == set(now):
        return
    from memloop.recall import notes
    from memloop.recall.priority import Loaded

    call.session.note("conventions", " ".join(now))
    own = set(call.session.written(since=("told news",)))
    call.session.note("told news")
    stores = [call.store, *call.store.above()]
    loaded = Loaded(stores, call.host)

    def found(ids: set[str]) -> list[notes.Note]:
        entries = ((store, store.index.exact(id)) for id in sorted(ids) for store in stores)
        return [notes.Note(store, entry) for store, entry in entries if entry]

    new = [n for n in found(_ids(set(now) - known) - own) if not loaded.twin_of(n.entry)]
    if given := new[:_MOST]:
        more = "`memloop rules` lists the rest." if new[_MOST:] else ""
        text = notes.worded(call.store, "new Conventions", given, more)
        call.give(text, [note.entry for note in given])
    gone = _ids(known) - _ids(set(now))
    if lines := _withdrawn(gone, [note.entry for note in found(gone)], loaded):
        from memloop.wording.frames import framed

        call.give(framed(_WITHDRAWN, "\n".join(lines[: 3 * _MOST])))


def _ids(some_keys: set[str]) -> set[str]:
    return {key.rpartition(":")[0] for key in some_keys}


def _withdrawn(ids: set[str], entries: list[Entry], loaded: Loaded) -> list[str]:
    """Word each. One that was only archived, or moved to an instruction file, still holds."""
    over = [e for e in entries if e.status not in STILL_TRUE and not loaded.twin_of(e)]
    lines = [f"- [{entry.id}] {plain.inline(entry.statement, 120)}" for entry in over]
    return lines + [f"- [{id}]" for id in sorted(ids - {entry.id for entry in entries})]
