"""Check the install, the hooks and the files."""

from __future__ import annotations

import os
import sqlite3
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from memloop import __version__, git, libraries
from memloop.disk import local, sessions, sharing
from memloop.format import names
from memloop.format.comment import redact_source
from memloop.index import database
from memloop.store.store import Store
from memloop.text import plain


def doctor(store: Store, *, fix: bool = False) -> dict[str, Any]:
    """`problems` need action, `notes` are worth knowing, and `fixed` is what `fix` repaired."""
    libraries.provide()
    store.require_everything("run doctor")
    _check_index(store)
    fixed = []
    if fix and store.folder.exists:
        from memloop.ops.repairing import repair

        fixed = repair(store)
    problems = [*store.problems(), *_duplicates(store), *_strays(store), *_secrets(store), *_git_problems(store)]
    notes = [*_install(store), *_dangling(store), *_importable(store)]
    return {"ok": not problems, "problems": problems, "notes": notes, "fixed": fixed}


def _check_index(store: Store) -> None:
    if store.index.db.execute("PRAGMA quick_check").fetchone()[0] != "ok":
        store.close()
        database.discard(store.index_path)


def _install(store: Store) -> Iterator[str]:
    yield f"memloop {__version__}, Python {sys.version.split()[0]}, SQLite {sqlite3.sqlite_version}."
    if not store.folder.exists:
        yield "There is no memory here yet; `memloop init` or the first save creates it."
    elif os.environ.get("MEMLOOP") == "off":
        yield "MEMLOOP=off silences every hook."
    elif not any(session.values("added") for session in sessions.recent(store.folder, 5)):
        yield "No hook has run here in the last week; if one should have, check that the plugin is enabled."
    if os.path.exists(log := store.folder.own(local.ERRORS)):
        yield f"A hook or command has failed; the last traceback is in {log}."
    if store.folder.exists and not os.access(store.folder.team, os.W_OK):
        yield "The memory folder is read-only, so nothing can be saved."


def _duplicates(store: Store) -> Iterator[str]:
    query = """SELECT stated_id, group_concat(DISTINCT file) FROM copies
        GROUP BY stated_id HAVING count(*) > 1 AND min(kind) IN ('note', 'checkpoint', 'change')"""
    for id, places in store.index.db.execute(query).fetchall():
        yield f"duplicate id {id} in {places}; run `memloop doctor --fix`"


def _strays(store: Store) -> Iterator[str]:
    from memloop.ops.repairing import is_torn

    if not store.problems() and is_torn(store):
        yield f"a merge left pieces of entries in {names.MEMORY}; run `memloop doctor --fix`"
    for entry in store.index.having("damage", ["strayed"]):
        yield f"a merge left {entry.id} outside its section, {entry.section}; run `memloop doctor --fix`"


def _dangling(store: Store) -> Iterator[str]:
    query = """SELECT id, term FROM terms JOIN entries USING (n)
        WHERE terms.kind = 'link' AND term NOT IN (SELECT id FROM copies) ORDER BY 1, 2"""
    for id, target in store.index.db.execute(query).fetchall():
        yield f"{id} has a dangling link to {target}, which was deleted or is someone's personal entry."


def _secrets(store: Store) -> Iterator[str]:
    from memloop.index.loading import load

    for name in store.folder.pages():
        source = load(store.folder, name)[0]
        clean, kinds = redact_source(source)
        if kinds:
            line = next(n for n, pair in enumerate(zip(source.split("\n"), clean.split("\n")), 1) if len({*pair}) > 1)
            remedy = "run `memloop doctor --fix`" if name in names.WRITABLE else "edit the file"
            yield f"{name}:{line}: {plain.count(len(kinds), 'secret')} typed by hand; {remedy}, and rotate"


def _git_problems(store: Store) -> Iterator[str]:
    folder = store.folder
    if not folder.exists or not folder.checkout:
        return
    tracked = git.tracked(folder.team)
    if personal := sorted({name.partition("/")[0] for name in tracked} & {names.CONTEXT, ".local"}):
        yield f"git tracks {' and '.join(personal)}, which should be personal; use `git rm -r --cached`"
    rule = git.ignore_rule(os.path.dirname(folder.team), f"{os.path.basename(folder.team)}/{names.MEMORY}")
    if rule and "memory/.gitignore" not in rule and sharing.state(folder) != "private":
        yield f"the team's files are hidden from git by {rule}; remove that rule to share them"
    if tracked and b"merge=union" not in (folder.read(sharing.ATTRIBUTES) or b"merge=union"):
        yield f"{sharing.ATTRIBUTES} lacks `{sharing.UNION.decode().strip()}`, so merges will conflict; add it"


def _importable(store: Store) -> Iterator[str]:
    from memloop.importers.detect import stores_in

    project = Path(store.folder.project)
    for path in stores_in(project):
        yield f"Another tool's store is here; `memloop import {path.relative_to(project).as_posix()}` takes it over."
