"""What `doctor --fix` does: bring back lost files, and then mend what merges left."""

from __future__ import annotations

import os

from memloop.disk import fs, templates
from memloop.format import typed_secrets
from memloop.format.merge import merge, resolve
from memloop.format.page import Page
from memloop.index import checks
from memloop.index.filter import Filter
from memloop.model import files
from memloop.model.entry import distinct
from memloop.model.files import FileRole, MemoryFile
from memloop.places import neighbours
from memloop.safekeeping import spare, upkeep
from memloop.secrets.redact import without
from memloop.store.destination import Mode
from memloop.store.store import Store
from memloop.store.write import Write, writing
from memloop.text import plain

_ACTION = "doctor --fix"


def _restore_lost_files(store: Store) -> list[str]:
    """Restore the spare copies of every memory in the repository. Return what was done."""
    done = []
    for memory in upkeep.find_losses(neighbours.of_repository(store.folder)):
        if memory == store.folder:
            done += _restore_all(store)
        else:
            lines = Store(memory, author=store.author).run(_restore_all)
            done += [f"{os.path.relpath(memory.project, memory.top)}: {line}" for line in lines]
    return done


def _restore_all(store: Store) -> list[str]:
    """Restore a spare copy. That is then deleted, so `undo` may not take this back."""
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
        blank = templates.blank_page(file, write.store.schema)
        write.mend(file, merge(file, blank, copy, current or blank))
    elif current in ("", copy):
        write.set_text(file, copy)
    elif file.role is not FileRole.SCHEMA:
        write.set_text(file, f"{copy.rstrip()}\n\n{current}")
    else:
        return False
    return True


def _text_of(path: str) -> str:
    return plain.decode(fs.read_bytes(path, files.MAX_FILE_BYTES) or b"", path)


def repair(store: Store) -> list[str]:
    """Repair the files, and say what was done. Each step needs the one before it."""
    done = _restore_lost_files(store)
    if not store.folder.exists:
        return done
    with writing(store, _ACTION, Mode.IN_PLACE) as write:
        for file in store.folder.pages():
            if file.is_writable:
                done += _repair_text(write, file)
    with writing(store, _ACTION, Mode.IN_PLACE) as write:
        done += _write_each_entry_once(write)
    return done


def _repair_text(write: Write, file: MemoryFile) -> list[str]:
    source = resolve(file, write.text(file))
    done = []
    if source != write.text(file):
        done.append(f"{file}: removed conflict markers, keeping both sides.")
    typed = typed_secrets.secrets_in_page(Page(file, source))
    if secrets := [finding for finding in typed if finding.is_certain]:
        done.append(f"{file}: redacted {plain.count(len(secrets), 'secret')}.")
    write.mend(file, without(source, secrets))
    return done


def _write_each_entry_once(write: Write) -> list[str]:
    index = write.store.index
    done = []
    for entry in distinct(
        checks.with_several_copies(index) + index.select(Filter(is_strayed=True))
    ):
        if entry.file.is_writable:
            write.replace(entry, index.as_settled(entry))
            done.append(f"{entry.id} is now written once, as {entry.status} in {entry.section}.")
    return done
