"""Check the install, the hooks and the files."""

from __future__ import annotations

import os
import platform
from collections.abc import Iterator
from pathlib import Path

from memloop import __version__, git
from memloop.disk import local, sessions, sharing
from memloop.doctor import splices
from memloop.format.comment import redact_source
from memloop.importers import detect
from memloop.index import database, health, loading
from memloop.index.filter import Filter
from memloop.model import files
from memloop.store.store import Store
from memloop.text import plain

_FIX = "run `memloop doctor --fix`"


def problems(store: Store) -> list[str]:
    found = [problem.message for problem in store.problems()]
    return [*found, *_merge_leftovers(store), *_secrets(store), *_git_problems(store)]


def notes(store: Store) -> list[str]:
    return [*_install(store), *_dangling_links(store), *_other_stores(store)]


def _merge_leftovers(store: Store) -> Iterator[str]:
    for id, names in health.written_twice(store.index).items():
        yield f"duplicate id {id} in {','.join(names)}; {_FIX}"
    if not store.problems() and splices.has_stranded_pieces(store):
        yield f"a merge left pieces of entries in {files.MEMORY}; {_FIX}"
    for entry in store.index.select(Filter(is_strayed=True)):
        yield f"a merge left {entry.id} outside its section, {entry.section}; {_FIX}"


def _secrets(store: Store) -> Iterator[str]:
    for file in store.folder.pages():
        source, _ = loading.load(store.folder, file)
        clean, kinds = redact_source(source)
        if kinds:
            lines = enumerate(zip(source.split("\n"), clean.split("\n")), start=1)
            line = next(number for number, (typed, safe) in lines if typed != safe)
            secrets = plain.count(len(kinds), "secret")
            remedy = _FIX if file.is_writable else "edit the file"
            yield f"{file}:{line}: {secrets} typed by hand; {remedy}, and rotate"


def _git_problems(store: Store) -> Iterator[str]:
    folder = store.folder
    if not folder.exists or not folder.checkout:
        return
    tracked = {name.partition("/")[0] for name in git.tracked(folder.team)}
    if personal := sorted(tracked & {files.CONTEXT.name, ".local"}):
        names = " and ".join(personal)
        yield f"git tracks {names}, which should be personal; use `git rm -r --cached`"

    parent, name = os.path.split(folder.team)
    rule = git.ignore_rule(parent, f"{name}/{files.MEMORY}")
    is_meant = f"{name}/{files.IGNORE}" in rule or sharing.state(folder) is sharing.Sharing.PRIVATE
    if rule and not is_meant:
        yield f"the team's files are hidden from git by {rule}; remove that rule to share them"

    attributes = folder.read(files.ATTRIBUTES)
    if tracked and attributes and b"merge=union" not in attributes:
        union = sharing.UNION.decode().strip()
        yield f"{files.ATTRIBUTES} lacks `{union}`, so merges will conflict; add it"


def _install(store: Store) -> Iterator[str]:
    folder = store.folder
    yield f"memloop {__version__}, Python {platform.python_version()}, {database.ENGINE}."
    if not folder.exists:
        yield "There is no memory here yet; `memloop init` or the first save creates it."
        return
    if os.environ.get("MEMLOOP") == "off":
        yield "MEMLOOP=off silences every hook."
    elif not any(session.values("added") for session in sessions.recent(folder, 5)):
        yield (
            "No hook has run here in the last week; "
            "if one should have, check that the plugin is enabled."
        )
    if os.path.exists(folder.own(local.ERRORS)):
        yield f"A hook or command has failed; the last traceback is in {folder.own(local.ERRORS)}."
    if not os.access(folder.team, os.W_OK):
        yield "The memory folder is read-only, so nothing can be saved."


def _dangling_links(store: Store) -> Iterator[str]:
    for id, target in health.dangling_links(store.index):
        yield (
            f"{id} has a dangling link to {target}, "
            "which was deleted or is someone's personal entry."
        )


def _other_stores(store: Store) -> Iterator[str]:
    project = Path(store.folder.project)
    for path in detect.stores_in(project):
        name = path.relative_to(project).as_posix()
        yield f"Another tool's store is here; `memloop import {name}` takes it over."
