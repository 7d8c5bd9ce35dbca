"""Bring files back to where they belong: from a spare copy, or from inside a bare repository."""

from __future__ import annotations

import os
import shutil
from contextlib import suppress

from memloop.disk import fs, spare
from memloop.disk.folder import RELATIVE
from memloop.format.page import Page
from memloop.format.reading import read_entry
from memloop.model import files, layers
from memloop.model.files import MemoryFile
from memloop.records import replace
from memloop.store import commit
from memloop.store.store import Store
from memloop.store.write import Write, writing
from memloop.text import plain, utf8


def bring_into_reach(store: Store) -> list[str]:
    """Move the team's files from the bare repository's own folder into this worktree."""
    folder = store.folder
    if not folder.is_out_of_reach:
        return []
    target = os.path.join(folder.project, RELATIVE)
    with commit.lock(folder):
        os.makedirs(target, exist_ok=True)
        for name in fs.listing(folder.team):
            is_personal = name in (files.CONTEXT.name, ".local", layers.PRIVATE.prefix.rstrip("/"))
            if not is_personal:
                shutil.move(os.path.join(folder.team, name), os.path.join(target, name))
    store.close()
    store.folder = replace(folder, team=target)
    return [f"Moved the team's files to {target}, where they can be committed."]


def recover(store: Store) -> list[str]:
    """Returns what was done."""
    done = []
    for file, path in spare.lost(store.folder):
        with writing(store, "doctor --fix") as write:
            how = _restore(write, file, utf8.decode(fs.read_bytes(path) or b"", path))
        if how:
            done.append(f"{file}: restored {how} from the spare copy.")
            fs.remove(path)
            with suppress(OSError):  # it stops at the first folder that is not empty
                os.removedirs(os.path.dirname(path))
    return done


def _restore(write: Write, file: MemoryFile, copy: str) -> str:
    """What was restored; empty if the two cannot be joined."""
    current = write.text(file)
    if current == copy or not (Page(file, current).slots if file.is_writable else current):
        write.set_text(file, copy)
        return "all of it"
    if not file.is_writable:
        return ""
    store = write.store
    entries = [read_entry(file, slot, store.schema) for slot in Page(file, copy).slots]
    missing = [entry for entry in entries if not store.index.is_taken(entry.id)]
    for entry in missing:
        write.bring_back(entry)
    return plain.count(len(missing), "entry")
