"""The library: each method is an operation from `memloop.ops`, run against the files as they are now."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from memloop.disk.folder import Folder
from memloop.errors import MemloopError
from memloop.format.entry import Entry
from memloop.ops import (
    briefing,
    bundling,
    capturing,
    changelog,
    compressing,
    configuring,
    doctor,
    erasing,
    finding,
    relations,
    retiring,
    reviewing,
    saving,
    status,
    transfer,
)
from memloop.store.store import Store

if TYPE_CHECKING:
    from typing_extensions import Concatenate, ParamSpec

    Arguments = ParamSpec("Arguments")

__all__ = ["Entry", "MemloopError", "Memory"]
Result = TypeVar("Result")


def _method(
    operation: Callable[Concatenate[Store, Arguments], Result],
) -> Callable[Concatenate[Memory, Arguments], Result]:
    @wraps(operation)
    def method(self: Memory, /, *args: Any, **options: Any) -> Result:
        store = Store(Folder(self._start), author=self._author, principal=self._principal)
        return store.run(lambda store: operation(store, *args, **options))

    return method


class Memory:
    """A project's memory. It holds no open file and no cache, so threads and processes can share one."""

    def __init__(self, project: str | os.PathLike[str] = ".", *, author: str = "", principal: str = "") -> None:
        self._start = Folder(os.fspath(project)).start
        self._author, self._principal = author, principal

    @classmethod
    def open(cls, project: str | os.PathLike[str] = ".", *, author: str = "", principal: str = "") -> Memory:
        """Find the memory from any directory of the project. Nothing is created until the first write.

        `author` defaults to git's user.name. `principal` applies that name's grants from schema.yaml.
        """
        return cls(project, author=author, principal=principal)

    init = _method(configuring.init)
    settings = _method(configuring.settings)
    configure = _method(configuring.configure)
    status = _method(status.status)
    doctor = _method(doctor.doctor)

    save = _method(saving.save)
    save_batch = _method(saving.save_batch)
    checkpoint = _method(saving.checkpoint)
    done = _method(saving.done)

    compress = _method(compressing.compress)
    archive = _method(retiring.archive)
    merge = _method(retiring.merge)
    retract = _method(retiring.retract)
    move = _method(retiring.move)
    purge = _method(erasing.purge)
    undo = _method(erasing.undo)

    brief = _method(briefing.brief)
    bundle = _method(bundling.bundle)
    recall = _method(finding.recall)
    list = _method(finding.entries)
    show = _method(finding.show)
    trace = _method(relations.trace)
    related = _method(relations.related)
    tags = _method(relations.tags)

    conflicts = _method(reviewing.conflicts)
    stale = _method(reviewing.stale)
    confirm = _method(reviewing.confirm)

    capture = _method(capturing.capture)
    changes = _method(changelog.changes)
    patch = _method(changelog.patch)
    pull_request = _method(changelog.pull_request)

    export = _method(transfer.export)
    import_from = _method(transfer.import_from)
