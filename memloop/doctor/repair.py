"""What `doctor --fix` does: bring back lost files and sync copies, then mend what merges left."""

from __future__ import annotations

import os
import shutil

from memloop.disk import fs, neighbours, spare, upkeep
from memloop.disk.folder import RELATIVE
from memloop.doctor import splices
from memloop.format import typed_secrets
from memloop.format.page import Page
from memloop.index import checks
from memloop.index.filter import Filter
from memloop.markdown.outline import without_conflict_markers
from memloop.model import files, layers
from memloop.model.entry import distinct
from memloop.model.events import Action
from memloop.model.files import FileRole, MemoryFile
from memloop.records import replace
from memloop.secrets.redact import without
from memloop.store import commit
from memloop.store.destination import Destination, Mode
from memloop.store.store import Store
from memloop.store.write import Write, writing
from memloop.text import plain

_ACTION = "doctor --fix"


def _bring_into_reach(store: Store) -> list[str]:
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


def _merge_sync_copies(store: Store) -> list[str]:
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


def repair(store: Store) -> list[str]:
    """Repair the files, and say what was done. Each step needs the one before it."""
    done = _bring_into_reach(store) + _restore_lost_files(store)
    if not store.folder.exists:
        return done
    done += _merge_sync_copies(store)
    with writing(store, _ACTION, Mode.IN_PLACE) as write:
        for file in store.folder.pages():
            if file.is_writable:
                done += _repair_text(write, file)
    if not any(facts.has_splices for facts in store.index.facts().values()):
        with writing(store, _ACTION, Mode.IN_PLACE) as write:
            done += _write_each_entry_once(write)
        with writing(store, _ACTION) as write:
            done += _restore_orphans(write)
    return done


def _repair_text(write: Write, file: MemoryFile) -> list[str]:
    source = without_conflict_markers(write.text(file))
    done = []
    if source != write.text(file):
        done.append(f"{file}: removed conflict markers, keeping both sides.")
    mending = splices.mend(write.store.folder, Page(file, source))
    if mending.left:
        return []  # with its markers, if any, which show a person where each side ends
    page = Page(file, mending.source).unshared()
    secrets = [finding for finding in typed_secrets.secrets_in_page(page) if finding.is_certain]
    if secrets:
        done.append(f"{file}: redacted {plain.count(len(secrets), 'secret')}.")
    write.mend(file, without(page.source, secrets))
    return [*done, *mending.done]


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


def _restore_orphans(write: Write) -> list[str]:
    done = []
    for entry in checks.orphaned(write.store.index):
        event = write.event(Action.RESTORED, f"{entry.successor} is gone")
        write.replace(entry, entry.with_event(event).at_home())
        done.append(f"{entry.id} is live again, as {entry.successor}, which replaced it, is gone.")
    return done
