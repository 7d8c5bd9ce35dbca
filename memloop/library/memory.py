"""Each method is an operation from `memloop.ops`, run against the files as they are now."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from memloop.disk.locate import find_folder, folder_for
from memloop.library.entry import all_published, published
from memloop.ops.archive import archive
from memloop.ops.brief import brief
from memloop.ops.bundle import bundle
from memloop.ops.capture import capture
from memloop.ops.changes import changes, patch
from memloop.ops.compress import compress
from memloop.ops.config import configure, settings
from memloop.ops.confirm import confirm
from memloop.ops.conflicts import conflicts
from memloop.ops.doctor import doctor
from memloop.ops.done import done
from memloop.ops.edit import edit
from memloop.ops.export import export
from memloop.ops.history import history, history_forget, history_show
from memloop.ops.history_import import history_import
from memloop.ops.import_from import import_from
from memloop.ops.init import init
from memloop.ops.learn import learn
from memloop.ops.list import list_entries, tags
from memloop.ops.merge import merge
from memloop.ops.move import move
from memloop.ops.pin import pin, unpin
from memloop.ops.pull_request import pull_request
from memloop.ops.purge import purge
from memloop.ops.recall import recall
from memloop.ops.related import related
from memloop.ops.retract import retract
from memloop.ops.save import checkpoint, save, save_batch
from memloop.ops.show import show
from memloop.ops.stale import stale
from memloop.ops.status import status
from memloop.ops.trace import trace
from memloop.ops.undo import undo
from memloop.store.store import Store

if TYPE_CHECKING:
    from typing_extensions import Concatenate, ParamSpec

    Arguments = ParamSpec("Arguments")

Inner = TypeVar("Inner")
Outer = TypeVar("Outer")


def _method(
    operation: Callable[Concatenate[Store, Arguments], Inner], publish: Callable[[Inner], Outer]
) -> Callable[Concatenate[Memory, Arguments], Outer]:
    @wraps(operation)
    def method(self: Memory, /, *args: Any, **options: Any) -> Outer:
        store = Store(
            folder_for(self._start, user=self._user), author=self._author, principal=self._principal
        )
        return publish(store.run(lambda store: operation(store, *args, **options)))

    return method


def _as_is(value: Inner) -> Inner:
    return value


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

    init = _method(init, _as_is)
    settings = _method(settings, _as_is)
    configure = _method(configure, _as_is)
    status = _method(status, _as_is)
    doctor = _method(doctor, _as_is)

    save = _method(save, published)
    save_batch = _method(save_batch, all_published)
    checkpoint = _method(checkpoint, published)
    done = _method(done, published)
    edit = _method(edit, published)
    pin = _method(pin, all_published)
    unpin = _method(unpin, all_published)

    compress = _method(compress, all_published)
    archive = _method(archive, all_published)
    merge = _method(merge, published)
    retract = _method(retract, published)
    move = _method(move, published)
    purge = _method(purge, published)
    undo = _method(undo, _as_is)

    brief = _method(brief, _as_is)
    bundle = _method(bundle, _as_is)
    recall = _method(recall, all_published)
    list = _method(list_entries, all_published)
    show = _method(show, published)
    trace = _method(trace, all_published)
    related = _method(related, all_published)
    tags = _method(tags, _as_is)

    conflicts = _method(conflicts, all_published)
    stale = _method(stale, all_published)
    confirm = _method(confirm, all_published)

    capture = _method(capture, all_published)
    changes = _method(changes, all_published)
    patch = _method(patch, _as_is)
    pull_request = _method(pull_request, _as_is)

    history = _method(history, _as_is)
    history_show = _method(history_show, _as_is)
    history_import = _method(history_import, _as_is)
    learn = _method(learn, _as_is)
    history_forget = _method(history_forget, _as_is)

    export = _method(export, _as_is)
    import_from = _method(import_from, _as_is)
