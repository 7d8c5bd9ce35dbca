"""One use of one memory: its folder, and an index that is up to date."""

from __future__ import annotations

import os
from collections.abc import Callable

from memloop import migrations, settings, state
from memloop.base import TYPE_CHECKING, EditedMeanwhile, MemloopError, NoSuchEntry, replace
from memloop.disk import fs
from memloop.index import Index, database
from memloop.index.database import Facts, Problem, joined
from memloop.model import FileRole, Schema
from memloop.model.schema import SETTINGS, Grant
from memloop.places import Folder, locate
from memloop.safekeeping import upkeep

if TYPE_CHECKING:
    from typing import TypeVar

    T = TypeVar("T")

USER = "user"

_ATTEMPTS = 4
_SECONDS_TO_WAIT = 60
_SECONDS_TO_WAIT_QUICKLY = 0.3


class Store:
    """With `quickly`, as in a hook, large archives and topic files are left to be indexed later."""

    def __init__(
        self, folder: Folder, *, author: str = "", principal: str = "", quickly: bool = False
    ) -> None:
        self.folder = folder
        self.author = author
        self.principal = principal
        self.quickly = quickly
        self.attempt = 0
        self._settings: settings.Settings | None = None
        self.has_written = False
        self._index: Index | None = None
        self._schema: Schema | None = None
        self._is_prepared = False
        self.label = ""  # of a neighbour: `USER`, or the path of its project from the top
        self.is_behind = False  # a quick reading left something undone
        self._neighbours: dict[str, Store | None] = {}  # by folder; None if it cannot be read

    def run(self, operation: Callable[[Store], T]) -> T:
        """Run an operation; again, if a hand edit or the index stopped it before it wrote."""
        while True:
            self.attempt += 1
            is_last = self.attempt >= _ATTEMPTS
            try:
                return operation(self)
            except EditedMeanwhile:
                if is_last:
                    raise
            except NoSuchEntry as error:
                raise self._pointing_to_owner(error) from None
            except database.Failure as error:
                self._discard_indexes(error)
                if is_last or self.has_written:
                    message = f"the index failed ({error}); run `memloop doctor`"
                    raise MemloopError(message) from error
            except OSError as error:
                raise _explained(error) from error
            finally:
                self._close_all()

    @property
    def name(self) -> str:
        """A neighbour's label, as people read it."""
        return "root" if self.label == "." else self.label

    @property
    def has_work_left(self) -> bool:
        return any(store.is_behind for store in [self, *filter(None, self._neighbours.values())])

    def above(self) -> list[Store]:
        """List the memories that apply here too: those further up, and the user's own."""
        return self._opened([*locate.above(self.folder), locate.user_folder(self.folder.start)])

    def as_the_team_sees_it(self) -> Store:
        """Open the memory without what is personal, for something that will be passed on."""
        folder = replace(self.folder, is_for_sharing=not self.folder.is_user)
        return Store(folder, author=self.author, principal=self.principal)

    def in_reach(self) -> list[Store]:
        """List what a search covers: this memory, those above it, and those below."""
        return [self, *self._opened(locate.below(self.folder)), *self.above()]

    def around(self, path: str) -> list[Store]:
        """List the project's memories that a file is in, nearest first."""
        inner = self._opened(locate.on_the_way_to(self.folder, path))
        return [*inner, self, *self._opened(locate.above(self.folder))]

    def holding(self, id: str) -> Store:
        """Return the memory in reach that has the entry; this one, if none has."""
        if self.index.has(id):
            return self
        return next((store for store in self.in_reach() if store.index.has(id)), self)

    def note_use(self, ids: list[str]) -> None:
        if ids and not self.principal:
            state.ProjectLog(self.folder).note_use(ids)

    @property
    def index_path(self) -> str:
        return self.folder.own(database.FILE_NAME)

    @property
    def index(self) -> Index:
        return self._index or self.refresh()

    @property
    def schema(self) -> Schema:
        if self._schema is None:
            self.refresh()
        assert self._schema, "a fresh index always holds one"
        return self._schema

    @property
    def grant(self) -> Grant | None:
        if not self.principal:
            return None
        self.require_schema()
        return self.schema.grant(self.principal)

    def setting(self, name: str) -> int:
        if SETTINGS[name].group:
            return self.schema.settings.get(name, SETTINGS[name].default)
        if not self._settings or not self.quickly:  # a hook changes none
            self.prepare()  # a migration may bring some
            self._settings = settings.Settings(self.folder)
        return self._settings[name]

    @property
    def uses_history(self) -> bool:
        """History has no scopes, so a principal is never given any unasked."""
        return not self.principal and bool(self.setting("history"))

    def facts(self, role: FileRole) -> Facts:
        """Return the facts of the file with this role, together with its private counterpart."""
        return joined(facts for file, facts in self.index.facts.items() if file.role is role)

    def problems(self) -> list[Problem]:
        return [problem for facts in self.index.facts.values() for problem in facts.problems]

    def require_schema(self) -> None:
        """Refuse a broken schema. Reading makes do with the default, but writing cannot."""
        if problems := self.facts(FileRole.SCHEMA).problems:
            raise MemloopError(problems[0].message)

    def require_everything(self, action: str) -> None:
        if (grant := self.grant) and not grant.may_write(""):
            raise MemloopError(
                f"{self.principal} may not {action}: that needs a write grant for every scope"
            )

    def prepare(self) -> bool:
        """See to `.gitignore` and `.local/`; False if the folder is missing or read-only."""
        if not self._is_prepared and self.folder.exists:
            try:
                upkeep.prepare(self.folder)
                os.makedirs(os.path.dirname(self.index_path), exist_ok=True)
                migrations.run(self.folder)
                upkeep.register_driver(self.folder)
            except OSError:
                return False
            self._is_prepared = True
        return self._is_prepared

    def refresh(self) -> Index:
        """Open the index anew, up to date with the files."""
        self.close()
        return self._use(self._connect())

    def move_to(self, folder: Folder) -> None:
        self._close_all()
        self.folder = folder
        self._is_prepared = False

    def close(self) -> None:
        """Close the index. Its next use checks the files again."""
        if self._index:
            self._index.close()
        self._index = self._schema = None

    def _opened(self, folders: list[Folder]) -> list[Store]:
        """Open neighbours, except for a principal, whose grants are for one memory."""
        if self.principal or self.folder.is_user:
            return []
        if self.folder.is_for_sharing:
            folders = [replace(each, is_for_sharing=True) for each in folders if not each.is_user]
        for folder in folders:
            if folder.team not in self._neighbours:
                self._neighbours[folder.team] = self._neighbour(folder)
        return [store for folder in folders if (store := self._neighbours[folder.team])]

    def _neighbour(self, folder: Folder) -> Store | None:
        if not folder.exists or folder.team == self.folder.team:
            return None
        store = Store(folder, author=self.author, quickly=self.quickly)
        path = os.path.relpath(folder.project, folder.top).replace(os.sep, "/")
        store.label = USER if folder.is_user else path
        try:
            store.refresh()
        except (MemloopError, OSError):
            return None  # a command that is run there will say why
        return store

    def _pointing_to_owner(self, error: NoSuchEntry) -> MemloopError:
        """Say which memory has an entry. A write stays in one, to keep `undo` simple."""
        owner = self.holding(error.id)
        if owner is self:
            return error
        if not fs.is_writable(owner.folder.team):
            where = f"{error.id} is in {owner.folder.team}, which is read-only here"
            return MemloopError(f"{where}. {locate.sandbox_advice()}")
        if owner.folder.is_user:
            return MemloopError(f"{error.id} is in your own memory; add --user")
        place = os.path.relpath(owner.folder.project, self.folder.start)
        return MemloopError(
            f"{error.id} is in another of this repository's memories; add -C {place}"
        )

    def _discard_indexes(self, error: database.Failure) -> None:
        """Delete every index that was open, since any of them may be the damaged one."""
        paths = [store.index_path for store in [self, *filter(None, self._neighbours.values())]]
        self._close_all()
        for path in [] if database.is_passing(error) else paths:
            database.discard(path)

    def _close_all(self) -> None:
        for store in [self, *filter(None, self._neighbours.values())]:
            store.close()
        self._neighbours = {}

    def _use(self, db: database.Connection) -> Index:

        self._index = Index(db)
        self._schema = database.stored_schema(db)
        database.create_views(db, self.grant, lambda: self.folder.line_of_work)
        return self._index

    def _connect(self) -> database.Connection:
        """Open the index on disk; or, where there can be none, one in memory."""
        is_apart = self.folder.is_for_sharing  # its index must not take the place of the whole one
        if not is_apart and self.prepare() and os.access(self.folder.own(""), os.W_OK):
            wait = _SECONDS_TO_WAIT_QUICKLY if self.quickly else _SECONDS_TO_WAIT
            for _ in range(2):  # the second time, on a new file
                try:
                    return self._updated(database.connect(self.index_path, wait))
                except database.Failure as error:
                    if database.is_passing(error):
                        break
                    database.discard(self.index_path)
        return self._updated(database.in_memory())

    def _updated(self, db: database.Connection) -> database.Connection:
        try:
            changed = database.changed_files(db, self.folder)
            due = database.urgent(self.folder, changed) if self.quickly else changed
            self.is_behind |= len(due) < len(changed)
            if due:
                from memloop.index import update

                update.refresh(db, self.folder, quickly=self.quickly)
        except BaseException:
            db.close()
            raise
        return db


def _explained(error: OSError) -> MemloopError:
    place = f" {error.filename}" if error.filename else ""
    message = f"cannot use{place}: {error.strerror or error}; nothing was lost"
    if locate.sandbox_may_explain(error):
        message += f". {locate.sandbox_advice()}"
    return MemloopError(message)
