"""Bring text back to where it belongs: from a spare copy, a sync tool's, or a bare repository."""

from __future__ import annotations

import os
import shutil

from memloop.disk import fs, neighbours, spare, upkeep
from memloop.disk.folder import RELATIVE
from memloop.model import files, layers
from memloop.model.files import FileRole, MemoryFile
from memloop.records import replace
from memloop.store import commit
from memloop.store.destination import Destination, Mode
from memloop.store.store import Store
from memloop.store.write import Write, writing
from memloop.text import plain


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


def restore_lost_files(store: Store) -> list[str]:
    """Restore the spare copies of every memory in the repository. Return what was done."""
    done = []
    for memory in upkeep.find_losses(neighbours.of_repository(store.folder)):
        if memory == store.folder:
            done += _restore_all(store)
        else:
            lines = Store(memory, author=store.author).run(_restore_all)
            done += [f"{os.path.relpath(memory.project, memory.top)}: {line}" for line in lines]
    return done


def merge_sync_copies(store: Store) -> list[str]:
    folder = store.folder
    done = []
    for file, path in folder.sync_copies():
        with writing(store, None, Mode.IN_PLACE) as write:
            file = Destination(folder).file_for(file) if not folder.has(file) else file
            added = write.join(file, write.text(file), _text_of(path))
        fs.remove(path)
        done.append(f"{file}: merged {plain.count(added, 'entry')} from {os.path.basename(path)}.")
        done += write.notes
    return done


def _restore_all(store: Store) -> list[str]:
    """The copy is deleted afterwards, so this is not a write that `undo` may take back."""
    done = []
    for file, path in spare.lost(store.folder):
        with writing(store, None, Mode.IN_PLACE) as write:
            is_restored = _restore(write, file, _text_of(path))
        if is_restored:
            done.append(f"{file}: restored from the spare copy.")
            done += write.notes
            fs.remove_with_empty_folders(path)
    return done


def _restore(write: Write, file: MemoryFile, copy: str) -> bool:
    """Put the copy back, with whatever has been written since. Tell whether that could be done."""
    current = write.text(file)
    if file.is_writable:
        write.join(file, copy, current)
    elif current in ("", copy):
        write.set_text(file, copy)
    elif file.role is not FileRole.SCHEMA:
        write.set_text(file, f"{copy.rstrip()}\n\n{current}")
    else:
        return False
    return True


def _text_of(path: str) -> str:
    return plain.decode(fs.read_bytes(path, files.MAX_FILE_BYTES) or b"", path)
