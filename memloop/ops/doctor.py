"""Check the install, the hooks and the files, and repair what can be repaired."""

import os
import platform
import shutil
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from memloop import __version__, git, state
from memloop.disk import fs, templates
from memloop.format import typed_secrets
from memloop.format.merge import merge, resolve
from memloop.format.page import Page, read_page
from memloop.hosts import transcripts
from memloop.index import Filter, checks, database, rows
from memloop.model import STILL_TRUE, FileRole, MemoryFile, files
from memloop.model.entry import distinct
from memloop.model.schema import HOOKS_ARE_OFF
from memloop.places import Folder, locate
from memloop.places.folder import OUTSIDE_THE_CHECKOUT
from memloop.rules import doubts
from memloop.safekeeping import local, sharing, spare, upkeep
from memloop.secrets.redact import without
from memloop.store import Store
from memloop.store.destination import Mode
from memloop.store.write import Write, writing
from memloop.text import plain

_WITH_LABELS = Filter(statuses=STILL_TRUE, text_contains=":")
_FIX = "run `memloop doctor --fix`"
_typed_in = lru_cache(maxsize=8)(typed_secrets.secrets_in_page)  # asked for problems, and for notes
_ACTION = "doctor --fix"


def doctor(store: Store, *, fix: bool = False) -> dict[str, Any]:
    """Check the memory. `problems` need action, `notes` do not, and `fixed` lists the repairs."""
    store.require_everything("run doctor")
    if fix and store.prepare():  # an index can be damaged in ways that no query shows
        store.close()
        database.discard(store.index_path)
    fixed = repair(store) if fix else []
    found = problems(store)
    return {"ok": not found, "problems": found, "notes": notes(store), "fixed": fixed}


def problems(store: Store) -> list[str]:
    return [
        *(problem.message for problem in store.problems()),
        *_merge_leftovers(store),
        *_git_problems(store),
        *_unread_transcripts(store),
        *_secrets(store, certain=True),
        *upkeep.files_to_bring_back(store.folder, locate.of_repository(store.folder)),
    ]


def notes(store: Store) -> list[str]:
    found = list(_secrets(store, certain=False))
    found += doubts.warnings(store.index.select(_WITH_LABELS))
    return [*_install(store), *found]


def _unread_transcripts(store: Store) -> Iterator[str]:
    """Try each host's transcript of the latest session here that has had a turn."""
    had_turns = {
        log.name for log in state.recent_sessions(store.folder) if log.values("turn ended")
    }
    for kind in map(transcripts.reader_of, transcripts.HOSTS if store.setting("history") else ()):
        paths = [
            path
            for path in kind.transcripts()
            if any(id in os.path.basename(path) for id in had_turns)
        ]
        for reader in map(kind, sorted(paths, key=os.path.getmtime)[-1:]):
            reader.peek()
            if not (reader.is_understood or reader.is_subagent):
                yield f"history cannot read {reader.path}, so its format may have changed"


def _merge_leftovers(store: Store) -> Iterator[str]:
    for id, names in checks.written_twice(store.index).items():
        yield f"duplicate id {id} in {','.join(names)}; {_FIX}"
    for entry in store.index.select(Filter(is_strayed=True)):
        yield f"a merge left {entry.id} out of its place; {_FIX}"


def _secrets(store: Store, *, certain: bool) -> Iterator[str]:
    for file in store.folder.pages():
        page = read_page(file, rows.load(store.folder, file)[0])
        found = [finding for finding in _typed_in(page) if finding.is_certain == certain]
        if not found:
            continue
        place = f"{file}:{page.line_at(found[0].start)}"
        remedy = _FIX if certain and file.is_writable else "edit the file"
        what = plain.count(len(found), "secret" if certain else "possible secret")
        yield (
            f"{place}: {what} typed by hand; {remedy}, and rotate; "
            "or, if it is none, end the entry with <!-- no-secret -->"
        )


def _git_problems(store: Store) -> Iterator[str]:
    folder = store.folder
    if not folder.exists or not folder.checkout:
        return
    if refusal := git.refusal(folder.checkout.top):
        yield f"anchors, renames and changes are missed, since {refusal}"
    if folder.is_left_out(files.MEMORY):
        yield OUTSIDE_THE_CHECKOUT
    if warning := local.tracking_warning(folder):
        yield warning
    tracked = git.tracked(folder.team)
    if any(name.startswith(".local/") for name in tracked):
        yield "git tracks .local, which should be personal; use `git rm -r --cached`"

    yield from _problems_with_gits_rules(folder, is_tracked=bool(tracked))


def _problems_with_gits_rules(folder: Folder, *, is_tracked: bool) -> Iterator[str]:
    parent, name = os.path.split(folder.team)
    rule = git.ignore_rule(parent, f"{name}/{files.MEMORY}")
    is_meant = f"{name}/{files.IGNORE}" in rule or sharing.state(folder) is sharing.Sharing.PRIVATE
    if rule and not is_meant:
        yield f"the team's files are hidden from git by {rule}; remove that rule to share them"

    attributes = folder.read(files.ATTRIBUTES)
    wanted = sharing.ATTRIBUTES.strip()
    if is_tracked and attributes and wanted not in attributes and not folder.is_private:
        yield f"{files.ATTRIBUTES} lacks `{wanted.decode()}`, so git merges by line; put that last"


def _install(store: Store) -> Iterator[str]:
    folder = store.folder
    yield f"memloop {__version__}, Python {platform.python_version()}, {database.ENGINE}."
    if not store.setting("hooks"):
        yield HOOKS_ARE_OFF
    if not folder.exists:
        yield "There is no memory here yet; `memloop init` or the first save creates it."
        return
    if folder.checkout and not shutil.which("git"):
        yield "git is not on the PATH, so renames and changes are missed, and so are some anchors."
    if os.environ.get("MEMLOOP") == "off":
        yield "MEMLOOP=off silences every hook."
    elif store.setting("hooks") and not any(
        session.values("emptied") or session.values(state.TURN)
        for session in state.recent_sessions(folder, 5)
    ):
        yield (
            "No hook has run here in the last week; "
            "if one should have, check that the plugin is enabled."
        )
    if os.path.exists(folder.own(local.ERRORS)):
        yield f"A hook or command has failed; the last traceback is in {folder.own(local.ERRORS)}."
    if not os.access(folder.team, os.W_OK):
        yield "The memory folder is read-only, so nothing can be saved."


def _restore_lost_files(store: Store) -> list[str]:
    """Restore the spare copies of every memory in the repository. Return what was done."""
    done = []
    for memory in upkeep.find_losses(locate.of_repository(store.folder)):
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
        write.set_text(file, merge(file, blank, copy, current or blank))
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
    write.set_text(file, without(source, secrets))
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
