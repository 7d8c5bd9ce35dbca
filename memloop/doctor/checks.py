"""Check the install, the hooks and the files."""

from __future__ import annotations

import os
import platform
import shutil
from collections.abc import Iterator
from functools import lru_cache

from memloop import __version__, git, state
from memloop.format import typed_secrets
from memloop.format.page import read_page
from memloop.history import upkeep
from memloop.history.records import History
from memloop.importers import detect, nearby
from memloop.index import checks, database, loading
from memloop.index.filter import Filter
from memloop.model import files
from memloop.model.entry import STILL_TRUE
from memloop.model.settings import HOOKS_ARE_OFF
from memloop.places import neighbours
from memloop.places.folder import OUTSIDE_THE_CHECKOUT, Folder
from memloop.rules import doubts as rule_doubts
from memloop.safekeeping import local, sharing
from memloop.safekeeping import upkeep as disk_upkeep
from memloop.store.store import Store
from memloop.text import plain

_WITH_LABELS = Filter(statuses=STILL_TRUE, text_contains=":")
_FIX = "run `memloop doctor --fix`"
_typed_in = lru_cache(maxsize=8)(typed_secrets.secrets_in_page)  # asked for problems, and for notes


def problems(store: Store) -> list[str]:
    return [
        *(problem.message for problem in store.problems()),
        *_merge_leftovers(store),
        *_git_problems(store),
        *_unread_transcripts(store),
        *_secrets(store, certain=True),
        *disk_upkeep.files_to_bring_back(store.folder, neighbours.of_repository(store.folder)),
    ]


def notes(store: Store) -> list[str]:
    doubts = [*_secrets(store, certain=False), *_dangling_links(store)]
    doubts += rule_doubts.warnings(store.index.select(_WITH_LABELS))
    return [*_install(store), *doubts, *_other_stores(store)]


def _unread_transcripts(store: Store) -> Iterator[str]:
    if store.setting("history"):
        for host, transcript in upkeep.not_understood(History(store.folder)).items():
            yield (
                f"history understood nothing in {transcript}, so {host}'s format may have changed; "
                "update memloop, then run `memloop history import`"
            )


def _merge_leftovers(store: Store) -> Iterator[str]:
    for id, names in checks.written_twice(store.index).items():
        yield f"duplicate id {id} in {','.join(names)}; {_FIX}"
    for entry in store.index.select(Filter(is_strayed=True)):
        yield f"a merge left {entry.id} out of its place; {_FIX}"


def _secrets(store: Store, *, certain: bool) -> Iterator[str]:
    for file in store.folder.pages():
        page = read_page(file, loading.load(store.folder, file)[0])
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
        session.values("added") for session in state.recent_sessions(folder, 5)
    ):
        yield (
            "No hook has run here in the last week; "
            "if one should have, check that the plugin is enabled."
        )
    if os.path.exists(folder.own(local.ERRORS)):
        yield f"A hook or command has failed; the last traceback is in {folder.own(local.ERRORS)}."
    if not os.access(folder.team, os.W_OK):
        yield "The memory folder is read-only, so nothing can be saved."


def _dangling_links(store: Store) -> Iterator[str]:
    for id, target in checks.dangling_links(store.index):
        yield (
            f"{id} has a dangling link to {target}, "
            "which was deleted or is someone's personal entry."
        )


def _other_stores(store: Store) -> Iterator[str]:
    for name in nearby.stores_in(store.folder.project):
        path = os.path.join(store.folder.project, name)
        if not detect.is_taken_in(path, store.folder, store.schema, store.index.is_taken):
            yield f"Another tool's store is here; `memloop import {name}` takes it over."
