"""Each method is an operation from `memloop.ops`, run against the files as they are now."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import wraps
from typing import TYPE_CHECKING, Any, TypeVar

from memloop.ops.amending import confirm, edit, pin, unpin
from memloop.ops.brief import brief
from memloop.ops.bundle import bundle
from memloop.ops.capture import capture
from memloop.ops.changes import changes, patch
from memloop.ops.compress import compress
from memloop.ops.config import configure, settings
from memloop.ops.doctor import doctor
from memloop.ops.export import export
from memloop.ops.history import history, history_forget, history_show
from memloop.ops.history_import import history_import
from memloop.ops.import_from import import_from
from memloop.ops.init import init
from memloop.ops.learn import learn
from memloop.ops.lookup import list_entries, related, show, tags, trace
from memloop.ops.move import move
from memloop.ops.pull_request import pull_request
from memloop.ops.purge import purge
from memloop.ops.recall import recall
from memloop.ops.retiring import archive, done, merge, retract
from memloop.ops.review import conflicts, stale
from memloop.ops.rules import rules, rules_try
from memloop.ops.save import checkpoint, save, save_batch
from memloop.ops.status import status
from memloop.ops.undo import undo
from memloop.places.locate import find_folder, folder_for
from memloop.store.store import Store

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

    init = _method(init)
    settings = _method(settings)
    configure = _method(configure)
    status = _method(status)
    doctor = _method(doctor)

    save = _method(save)
    save_batch = _method(save_batch)
    checkpoint = _method(checkpoint)
    done = _method(done)
    edit = _method(edit)
    pin = _method(pin)
    unpin = _method(unpin)

    compress = _method(compress)
    archive = _method(archive)
    merge = _method(merge)
    retract = _method(retract)
    move = _method(move)
    purge = _method(purge)
    undo = _method(undo)

    brief = _method(brief)
    bundle = _method(bundle)
    recall = _method(recall)
    list = _method(list_entries)
    show = _method(show)
    trace = _method(trace)
    related = _method(related)
    tags = _method(tags)

    conflicts = _method(conflicts)
    stale = _method(stale)
    confirm = _method(confirm)

    capture = _method(capture)
    changes = _method(changes)
    patch = _method(patch)
    pull_request = _method(pull_request)

    rules = _method(rules)
    rules_try = _method(rules_try)

    history = _method(history)
    history_show = _method(history_show)
    history_import = _method(history_import)
    learn = _method(learn)
    history_forget = _method(history_forget)

    export = _method(export)
    import_from = _method(import_from)
