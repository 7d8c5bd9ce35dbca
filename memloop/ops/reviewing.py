"""What needs a person's judgement: conflicts, stale entries, and confirming them."""

from __future__ import annotations

from collections.abc import Sequence

from memloop.format.entry import Entries, Entry
from memloop.ops import anchors, tracking
from memloop.ops.staleness import Staleness
from memloop.store.store import Store


def conflicts(store: Store) -> Entries:
    """The contested entries, those at odds side by side. The `why` of each names its opponents."""
    reasons: dict[str, list[str]] = {}
    for first, second, why in store.index.disputes():
        reasons.setdefault(first, []).append(f"against {second}: {why}")
        reasons.setdefault(second, []).append(f"against {first}: {why}")
    return Entries(store.index.get(id).but(why="; ".join(whys)) for id, whys in reasons.items())


def stale(store: Store) -> Entries:
    """The current entries whose anchored code has changed or gone, with `why` and the `commits` that did it."""
    staleness, found = Staleness(store), Entries()
    Staleness(store, seconds=10).follow_renames()
    for entry in store.index.anchored():
        whys, commits = [], {}
        for anchor, path, verdict in staleness.of(entry):
            renamed = f" (now {path})" if path != anchor.partition("#")[0] else ""
            if verdict == "fresh":
                found.notes += [f"{entry.id} is still fresh: followed {anchor}{renamed}."] * bool(renamed)
                continue
            whys.append(f"{anchor} {verdict}{renamed}")
            for commit in tracking.responsible(store.folder, anchor, path, entry.prints[anchor], entry.time):
                commits[commit.hash] = commit._asdict()
        if whys:
            found.append(entry.but(why="; ".join(whys), commits=list(commits.values())))
    return found


def confirm(store: Store, ids: str | Sequence[str]) -> Entries:
    """Record that entries are still true: anchor them to today's code, and let both sides of a conflict stand."""
    with store.write("confirm") as write:
        entries = {e.id: e for e in store.index.get_all(ids)}
        for entry in entries.values():
            prints = _anchored_anew(store, entry, write.notes)
            opponents = [other for _, other, _ in store.index.disputes(entry.id)]
            # An entry confirmed for its changed code says nothing about an opponent that was not named.
            opponents = [o for o in opponents if o in entries] or (opponents if prints == entry.prints else [])
            for other in (other for other in opponents if other not in entries):
                write.notes.append(f"{entry.id} and {other} both stand; if {other} is wrong, retract it.")
            history = [event for event in entry.history if event["action"] != "confirmed"]
            confirmed = entry.but(prints=prints, stands=entry.stands + opponents, history=history)
            write.replace(entry, write.with_event(confirmed, "confirmed"))
    return write.result(*entries.values())


def _anchored_anew(store: Store, entry: Entry, notes: list[str]) -> dict[str, str]:
    prints = {}
    for anchor, path, verdict in Staleness(store).of(entry):
        _, sign, symbol = anchor.partition("#")
        if verdict == "gone":
            notes.append(f"{entry.id} is no longer anchored to {anchor}, which is gone.")
        else:
            prints[path + sign + symbol] = anchors.fingerprint(store.folder, path, symbol)
    return prints
