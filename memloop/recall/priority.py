"""Tell which entries deserve room ahead of the newest, and which the host loads already."""

from __future__ import annotations

import os
from zlib import crc32

from memloop import git, state
from memloop.disk import fs
from memloop.hosts.base import Host
from memloop.index import CURRENT_NOTES, Term
from memloop.model import Change, Entry, FileRole, MemoryFile, Role, files, layers
from memloop.places.checkout import head_commit
from memloop.store import Store

_MOST = 80  # of each kind; no brief has room for more
_MOST_WATCHED = 300
_FEW = 30


def standing(store: Store) -> list[Entry]:
    """List the pinned entries, and then the conventions."""
    found = store.index.having(Term.STANDING, ["pinned", "convention"], CURRENT_NOTES, 500)
    return sorted(found, key=lambda entry: not entry.is_pinned)


def favoured(stores: list[Store]) -> dict[str, str]:
    """Map ids to reasons, best first: the entries about this branch, then those used lately."""
    found = {id: why for store in stores for id, why in _on_branch(store).items()}
    for store in stores:
        for id in state.ProjectLog(store.folder).used_lately()[: 3 * _MOST]:  # some are archived
            found.setdefault(id, "used lately")
    return found


def without_discarded(store: Store, records: list[Entry]) -> list[Entry]:
    """Leave out the change records of this user's work that has since been thrown away."""
    folder, checkout = store.folder, store.folder.checkout
    if not checkout or not records:
        return records
    head = head_commit(checkout)
    # A team record that is on top of an older commit was committed, and may be anyone's.
    own = [
        e for e in records if e.commit.isalnum() and (e.is_personal or head.startswith(e.commit))
    ]
    changes = {record.id: Change.parse(record.text) for record in own}

    def is_discarded(record: Entry) -> bool:
        change = changes[record.id]
        is_there = (os.path.lexists(os.path.join(folder.project, name)) for name in change.added)
        if any(is_there) or not change.files:
            return False
        return not git.differs_from(folder.project, record.commit, list(change.files))

    def ask() -> list[str]:
        return [record.id for record in own if is_discarded(record)]

    if not own:
        return records
    paths = [os.path.join(folder.project, name) for c in changes.values() for name in c.files]
    signs = " ".join([head, *changes, *map(fs.signature, paths)])
    discarded = checkout.answer(f"discarded {folder.project}", str(crc32(signs.encode())), ask)
    return [record for record in records if record.id not in discarded]


def _on_branch(store: Store) -> dict[str, str]:
    """Take an entry of each changed file in turn, so that one file's many hide no other's."""
    index = store.index
    if store.quickly and index.count(CURRENT_NOTES) < _FEW:
        return {}  # they all fit, so a hook need not ask git
    watched = [
        p for term in (Term.ANCHOR, Term.PATH) for p in index.term_values(term, _MOST_WATCHED)
    ]
    if not watched:
        return {}
    places = _with_folders(_changed_files(store, watched))
    ranked = []
    for term in (Term.ANCHOR, Term.PATH):
        for place in index.terms_among(term, places)[:_MOST]:
            for turn, entry in enumerate(index.having(term, [place], CURRENT_NOTES, _MOST // 2)):
                if entry.role is not Role.COMPLETED:
                    ranked.append((turn, entry.id, f"about {place}, changed on this branch"))
    ranked.sort(key=lambda found: found[0])
    return {id: why for _, id, why in ranked[:_MOST]}


def _changed_files(store: Store, watched: list[str]) -> list[str]:
    folder, checkout = store.folder, store.folder.checkout
    if not checkout:
        return []

    def ask() -> list[str]:
        return git.changed_on_branch(folder.project)

    if not store.quickly:
        return ask()
    # An edit that is not staged shows in none of git's own files.
    paths = [os.path.join(folder.project, path) for path in sorted(set(watched))]
    paths += [os.path.join(checkout.git_dir, name) for name in ("index", "HEAD", "FETCH_HEAD")]
    signs = " ".join([head_commit(checkout), *map(fs.signature, paths)])
    return checkout.answer(f"changed {folder.project}", str(crc32(signs.encode())), ask)


def _with_folders(paths: list[str]) -> list[str]:
    places = dict.fromkeys(paths)
    for path in paths:
        while path := path.rpartition("/")[0]:
            places.setdefault(path)
    return list(places)


class Loaded:
    def __init__(self, stores: list[Store], host: Host) -> None:
        self._files = {store: at_the_start(store, host) for store in stores}

    def twin_of(self, entry: Entry) -> Entry | None:
        """Find a line of a file that the host loads which has the same words as an entry."""
        for store, loaded in self._files.items():
            if loaded and store.index.terms_among(Term.SAYING, [entry.saying]):
                alike = store.index.having(Term.SAYING, [entry.saying])
                if twin := next((line for line in alike if line.file in loaded), None):
                    return twin
        return None


def at_the_start(store: Store, host: Host) -> list[MemoryFile]:
    """List the sources that a host loads whole. A rule for some files only comes with those."""
    facts = store.index.facts
    whole = [file for file in facts if file.role is FileRole.SOURCE and not facts[file].text]
    index = [file for file in whole if file.name == layers.AUTO.prefix + files.MEMORY.name]
    return loaded_by(host, store, whole) + index * host.has_auto_memory


def loaded_by(host: Host, store: Store, sources: list[MemoryFile]) -> list[MemoryFile]:
    """Keep the instruction files that a host loads, under their own name or through a link."""
    folder = store.folder
    sources = [file for file in sources if file.layer is not layers.AUTO]
    names = tuple(host.loaded_files(folder.project)) if sources else ()
    targets = {os.path.realpath(os.path.join(folder.project, name)) for name in names}
    return [
        file
        for file in sources
        if file.path_in_place.startswith(names)
        or os.path.realpath(folder.location(file)) in targets
    ]
