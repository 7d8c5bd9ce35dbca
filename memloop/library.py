"""Each method is an operation from `memloop.ops`, run against the files as they are now."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from memloop import ops
from memloop.places.locate import find_folder, folder_for
from memloop.store import Store

if TYPE_CHECKING:
    from typing_extensions import Concatenate, ParamSpec

    Arguments = ParamSpec("Arguments")

T = TypeVar("T")


def _method(
    operation: Callable[Concatenate[Store, Arguments], T],
) -> Callable[Concatenate[Memory, Arguments], T]:
    @wraps(operation)
    def method(self: Memory, /, *args: Any, **options: Any) -> T:
        store = Store(
            folder_for(self._start, user=self._user), author=self._author, principal=self._principal
        )
        return store.run(lambda store: operation(store, *args, **options))

    return method


class Memory:
    """A project's memory. It holds no open file and no cache, so threads can share one."""

    def __init__(
        self,
        project: str | os.PathLike[str] = ".",
        *,
        author: str = "",
        principal: str = "",
        user: bool = False,
    ) -> None:
        self._user = user
        self._start = find_folder(os.fspath(project)).start
        self._author = author
        self._principal = principal

    @classmethod
    def open(
        cls,
        project: str | os.PathLike[str] = ".",
        *,
        author: str = "",
        principal: str = "",
        user: bool = False,
    ) -> Memory:
        """Find the memory from any directory of the project. Nothing is created until a write.

        `author` defaults to git's user.name. `principal` applies that name's grants.
        `user` opens the user's own memory, which reaches every project.
        """
        return cls(project, author=author, principal=principal, user=user)

    init = _method(ops.config.init)
    settings = _method(ops.config.settings)
    configure = _method(ops.config.configure)
    status = _method(ops.status.status)
    doctor = _method(ops.doctor.doctor)

    save = _method(ops.save.save)
    save_batch = _method(ops.save.save_batch)
    checkpoint = _method(ops.save.checkpoint)
    done = _method(ops.revising.done)
    edit = _method(ops.revising.edit)
    pin = _method(ops.revising.pin)
    unpin = _method(ops.revising.unpin)

    compress = _method(ops.compress.compress)
    archive = _method(ops.revising.archive)
    merge = _method(ops.revising.merge)
    retract = _method(ops.revising.retract)
    move = _method(ops.move.move)
    purge = _method(ops.taking_back.purge)
    undo = _method(ops.taking_back.undo)

    brief = _method(ops.brief.brief)
    bundle = _method(ops.brief.bundle)
    recall = _method(ops.lookup.recall)
    list = _method(ops.lookup.list_entries)
    show = _method(ops.lookup.show)
    trace = _method(ops.lookup.trace)
    related = _method(ops.lookup.related)
    tags = _method(ops.lookup.tags)

    conflicts = _method(ops.status.conflicts)
    stale = _method(ops.status.stale)
    confirm = _method(ops.revising.confirm)

    capture = _method(ops.changes.capture)
    changes = _method(ops.changes.changes)
    patch = _method(ops.changes.patch)
    pull_request = _method(ops.changes.pull_request)

    rules = _method(ops.rules.rules)
    rules_try = _method(ops.rules.rules_try)

    history = _method(ops.history.history)
    history_show = _method(ops.history.history_show)
    history_import = _method(ops.history_import.history_import)
    learn = _method(ops.learn.learn)
    history_forget = _method(ops.history.history_forget)

    export = _method(ops.transfer.export)
    import_from = _method(ops.transfer.import_from)
