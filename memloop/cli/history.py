"""The commands that read past sessions: `history` with its verbs, and `learn`."""

from __future__ import annotations

import os
from argparse import Namespace

from memloop.cli.command import (
    Output,
    argument,
    command,
    limit,
    option,
    picked,
    switch,
)
from memloop.cli.terminal import ProgressLine, paint, standard_input
from memloop.errors import MemloopError, unknown
from memloop.history import wording
from memloop.store.store import Store
from memloop.text import plain


@command(
    "history search flaky mount detection --since 90d",
    argument(
        "words",
        (
            "`list`, `search WORDS` (or - for standard input), `show ID [WORDS]`, "
            "`import [PATH]` or `forget ID...`"
        ),
        nargs="*",
    ),
    limit(10),
    option("--since", "DATE", "only from this date on: YYYY-MM-DD, or a span such as 7d"),
    option("--branch", "NAME", "only sessions that ended on this branch"),
    option("--file", "PATH", "only sessions that edited a path that contains this"),
    option("--passage", "N", "show: read on from this passage", type=int, default=0),
    option("--budget", "N", "show: about this many characters", type=int, default=6000),
    switch("--all", "forget: every session of this project"),
    takes_any_words=True,
)
def run_history(store: Store, given: Namespace) -> Output:
    """List, search, show, import or forget past sessions."""
    verb, *words = given.words or ["list"]
    if verb not in _VERBS:
        raise unknown("history command", verb, _VERBS)
    return _VERBS[verb](store, given, words)


@command(
    "learn --done",
    switch("--done", "mark the page as gone through, so that the next one is offered"),
)
def run_learn(store: Store, given: Namespace) -> Output:
    """Print what you keep telling the agent, for it to propose rules from."""
    from memloop.ops.learn import learn

    page = learn(store, done=given.done)
    return Output(page, page["text"])


def _list(store: Store, given: Namespace, words: list[str]) -> Output:
    if words:
        raise MemloopError(f"history list does not take {words[0][:60]!r}; use `history search`")
    return _sessions(store, given, "")


def _search(store: Store, given: Namespace, words: list[str]) -> Output:
    query = standard_input() if words == ["-"] else " ".join(words)
    if not query.strip():
        raise MemloopError("give the words to search for")
    return _sessions(store, given, query)


def _sessions(store: Store, given: Namespace, query: str) -> Output:
    from memloop.ops.history import history

    found = history(store, query, **picked(given, "limit", "since", "branch", "file"))
    nothing = (
        "No past session matches. `memloop history import` takes in those that the hosts have."
    )
    if not found and not store.setting("history"):
        nothing = "No past session matches, and history is off."
    return Output(found, wording.listing(found, nothing, paint))


def _show(store: Store, given: Namespace, words: list[str]) -> Output:
    from memloop.ops.history import history_show

    if not words:
        raise MemloopError("give the id of a session; `memloop history` lists them")
    how = picked(given, "passage", "budget")
    session = history_show(store, words[0], " ".join(words[1:]), **how)
    return Output(session, wording.whole(session, paint))


def _import(store: Store, given: Namespace, words: list[str]) -> Output:
    from memloop.ops.history_import import history_import  # a search must not pay for the readers

    if len(words) > 1:
        raise MemloopError("history import takes one path; name the folder that has them all")
    path = os.path.join(store.folder.start, os.path.expanduser(words[0])) if words else ""
    if words and not os.path.exists(path):  # from here, and not from -C
        path = words[0]
    done = history_import(store, path, progress=ProgressLine())
    return Output(done, wording.imported(done))


def _forget(store: Store, given: Namespace, words: list[str]) -> Output:
    from memloop.ops.history import history_forget

    ids = history_forget(store, words, all=given.all)
    text = (
        f"Erased {plain.count(len(ids), 'session')} for good. The host keeps its own transcripts."
    )
    return Output(ids, text)


_VERBS = {"list": _list, "search": _search, "show": _show, "import": _import, "forget": _forget}
