"""What a host loads by itself, which memloop must not repeat."""

from __future__ import annotations

import os

from memloop.hosts.base import Host
from memloop.index.tables import Term
from memloop.model import files, layers
from memloop.model.entry import Entry
from memloop.model.files import FileRole, MemoryFile
from memloop.store.store import Store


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
    return [file for file in whole if loads(host, store, file)] + index * host.has_auto_memory


def loads(host: Host, store: Store, file: MemoryFile) -> bool:
    if file.layer is layers.AUTO:
        return False
    project, path = store.folder.project, store.folder.location(file)
    return any(
        file.path_in_place.startswith(name)
        or os.path.realpath(os.path.join(project, name)) == os.path.realpath(path)
        for name in host.loaded_files(project)
    )
