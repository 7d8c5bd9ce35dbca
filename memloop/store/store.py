"""One use of a project's memory: an index that is up to date, and the way to write."""

from __future__ import annotations

import os
import sqlite3

from memloop import libraries
from memloop.disk import local, machine, sharing
from memloop.disk.folder import Folder
from memloop.errors import EditedMeanwhile, MemloopError
from memloop.format import names
from memloop.format.settings import SETTINGS
from memloop.index import database, freshness
from memloop.index.reader import Index

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import TypeVar

    from memloop.format.entry import Entry
    from memloop.format.schema import Grant, Schema
    from memloop.store.write import Write

    Result = TypeVar("Result")

_ATTEMPTS = 4


class Store:
    """With `quickly`, as in a hook, reading raises `Behind` rather than wait for a large update."""

    def __init__(self, folder: Folder, *, author: str = "", principal: str = "", quickly: bool = False) -> None:
        self.folder, self.author, self.principal = folder, author, principal
        self.attempt, self.has_written = 0, False
        self.quickly = quickly
        self._index: Index | None = None
        self._schema: Schema | None = None
        self._is_prepared = False

    def run(self, operation: Callable[[Store], Result]) -> Result:
        """Run an operation, again if a hand edit or a damaged index stopped it before it wrote anything."""
        while True:
            self.attempt += 1
            attempts_left = _ATTEMPTS - self.attempt
            try:
                return operation(self)
            except EditedMeanwhile:
                if not attempts_left:
                    raise
            except sqlite3.DatabaseError as error:
                self.close()
                if database.is_damage(error):
                    database.discard(self.index_path)
                if self.has_written or not attempts_left:
                    raise MemloopError(f"the index failed ({error}); run `memloop doctor`") from error
            except OSError as error:
                place = f" {error.filename}" if error.filename else ""
                raise MemloopError(f"cannot use{place}: {error.strerror or error}; nothing was lost") from error
            finally:
                self.close()

    @property
    def index_path(self) -> str:
        return self.folder.own(local.INDEX)

    @property
    def index(self) -> Index:
        return self._index or self._use(self._connect())

    @property
    def schema(self) -> Schema:
        schema = self._schema or freshness.stored_schema(self.index.db)
        assert schema, "a fresh index always holds one"
        return schema

    @property
    def grant(self) -> Grant | None:
        if not self.principal:
            return None
        self.require_schema()
        return self.schema.grant(self.principal)

    def setting(self, name: str) -> int:
        if not SETTINGS[name].group:
            return machine.setting(self.folder, name)
        return int(self.schema.settings.get(name, SETTINGS[name].default))

    def shares_patch_of(self, entry: Entry) -> bool:
        return bool(self.setting("share_patches")) and not entry.is_personal

    def problems(self) -> list[str]:
        return [problem for facts in self.index.facts().values() for problem in facts["problems"]]

    def require_schema(self) -> None:
        """Reading makes do with the default schema when the project's is broken; writing must not."""
        for problem in self.index.facts()[names.SCHEMA]["problems"]:
            raise MemloopError(problem)

    def require_everything(self, action: str) -> None:
        if (grant := self.grant) and not grant.may_write(""):
            raise MemloopError(f"{self.principal} may not {action}: that needs a write grant for every scope")

    def write(self, action: str, *, undoable: bool = True) -> Write:
        """A context in which to read and change entries under the lock. It commits all or nothing."""
        libraries.provide()
        from memloop.store.write import Write

        return Write(self, action, undoable)

    def prepare(self) -> bool:
        """See to `.gitignore` and `.local/`; False if there is no folder, or it cannot be written."""
        if not self._is_prepared and self.folder.exists:
            try:
                sharing.keep(self.folder)
                local.claim(self.folder)
                os.makedirs(os.path.dirname(self.index_path), exist_ok=True)
            except OSError:
                return False
            self._is_prepared = True
        return self._is_prepared

    def use_hot_layer(self) -> None:
        """After `Behind`: read what the brief needs straight from the files, and leave the rest."""
        libraries.provide()
        from memloop.index.hot import hot_layer

        self.close()
        self._use(hot_layer(self.folder))

    def close(self) -> None:
        """The next use of `index` checks the files again."""
        if self._index:
            self._index.db.close()
        self._index = self._schema = None

    def _use(self, db: sqlite3.Connection) -> Index:
        self._index, self._schema = Index(db), freshness.stored_schema(db)
        database.define_views(db, self.grant)
        return self._index

    def _connect(self) -> sqlite3.Connection:
        """The index on disk; or, where there can be none, one in memory."""
        for _ in range(2 if self.prepare() else 0):
            try:
                return self._refreshed(database.connect(self.index_path, 0.3 if self.quickly else 60))
            except sqlite3.DatabaseError as error:
                if not database.is_damage(error):
                    break
                database.discard(self.index_path)
        return self._refreshed(database.in_memory())

    def _refreshed(self, db: sqlite3.Connection) -> sqlite3.Connection:
        try:
            if freshness.changed_files(db, self.folder):
                libraries.provide(install=not self.quickly)
                from memloop.index.update import refresh

                refresh(db, self.folder, quickly=self.quickly)
        except BaseException:
            db.close()
            raise
        return db
