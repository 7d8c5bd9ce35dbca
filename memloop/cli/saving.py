"""The commands that add entries."""

from __future__ import annotations

import os
from argparse import Namespace

from memloop.cli.command import (
    ID,
    LABELS,
    WRITER,
    Output,
    UsageError,
    argument,
    command,
    option,
    picked,
    repeated,
    switch,
    written,
)
from memloop.cli.terminal import standard_input
from memloop.disk import fs
from memloop.errors import MemloopError
from memloop.model.change import TYPES
from memloop.model.entry import Kind
from memloop.records import Any, replace
from memloop.store.store import Store


@command(
    "save Decisions 'chose SQLite over Redis for the queue | reason: one less service'",
    argument(
        "section",
        "a section, or - for a batch of `## Section` and entries on standard input",
        nargs="?",
    ),
    argument("text", "the entry, or - to read it from standard input", nargs="*"),
    option("--file", "PATH", "read the batch from a file"),
    repeated("--supersedes", "ID", "the entry that this one corrects", "supersedes"),
    option("--reason", "TEXT", "why that entry is superseded"),
    repeated("--from", "ID", "an entry that this one derives from", "sources"),
    repeated("--anchor", "PATH[#SYMBOL]", "code that it depends on", "anchors"),
    option("--expires", "DATE", "its last day: YYYY-MM-DD, or a span such as 30d"),
    option("--confidence", "N", "from 0 to 1, or low, medium or high"),
    switch("--personal", "keep it for you alone in this project, out of git"),
    switch("--no-secret", "it only looks as if it holds a secret, so do not redact it"),
    *LABELS,
    WRITER,
)
def run_save(store: Store, given: Namespace) -> Output:
    """Add an entry, or a batch of them."""
    from memloop.ops.save import save, save_batch

    for_all = picked(given, "tags", "scope", "expires", "confidence", "personal")
    for_one = picked(given, "supersedes", "reason", "sources", "anchors", "no_secret")
    if given.section is None and not given.file:
        raise UsageError("the following arguments are required: section")
    if given.section not in ("-", None):
        if given.file:
            raise MemloopError(
                "--file is for a batch, which names its own sections; leave that out"
            )
        text = standard_input() if given.text == ["-"] else " ".join(given.text)
        return written("Saved", save(store, given.section, text, **for_all, **for_one))
    if given.text or any(for_one.values()):
        raise MemloopError(
            "in a batch, put an entry's options after it: `- text <!-- supersedes:ID -->`"
        )
    batch = _read(store, given.file) if given.file else standard_input()
    return written("Saved", save_batch(store, batch, **for_all))


def _read(store: Store, name: str) -> str:
    from memloop.format.batch import MAX_CHARS

    path = os.path.join(store.folder.start, os.path.expanduser(name))
    if not os.path.exists(path):
        raise MemloopError(f"{name} does not exist; check the path")
    return fs.read_text(path, MAX_CHARS)


@command(
    "checkpoint 'root cause: scanner misses' 'It sends a trailing CR; stripped in scan.ts.'",
    argument("title", "one line"),
    argument("body", "the details, or - to read them from standard input", nargs="?", default=""),
    *LABELS,
    WRITER,
)
def run_checkpoint(store: Store, given: Namespace) -> Output:
    """Add to your personal Checkpoint Log."""
    from memloop.ops.save import checkpoint

    body = standard_input() if given.body == "-" else given.body
    saved = checkpoint(store, given.title, body, tags=given.tags, scope=given.scope)
    return written("Saved", saved)


@command(
    "done k3f9 'shipped behind a flag'", ID, argument("outcome", "how it ended", nargs="*"), WRITER
)
def run_done(store: Store, given: Namespace) -> Output:
    """Turn a goal into a Completed entry."""
    from memloop.ops.retiring import done

    return written("Saved", done(store, given.id, " ".join(given.outcome)))


@command(
    "capture 'kiosk logins expired early' --type fix --test 'npm test -- login'",
    argument("reason", "why the code changed", nargs="*"),
    option("--summary", "TEXT", "what changed, in one line"),
    option("--type", "TYPE", ", ".join(TYPES)),
    repeated("--risk", "TEXT", "what could break", "risks"),
    repeated("--test", "TEXT", "a test that was run", "tests"),
    repeated("--open", "TEXT", "something unresolved, kept as a goal", "open_items"),
    option("--id", "ID", "describe this automatic record instead of the working tree"),
    switch("--personal", "keep the record for yourself, out of git"),
    *LABELS,
    WRITER,
)
def run_capture(store: Store, given: Namespace) -> Output:
    """Record the working tree's change, and why."""
    from memloop.ops.capture import capture

    names = ("summary", "type", "risks", "tests", "tags", "scope", "open_items", "id")
    results = capture(store, " ".join(given.reason), **picked(given, *names, "personal"))
    # The JSON is always one object: the record, with the goals that --open added inside it.
    data: dict[str, Any] = {}
    for result in results:
        if result.entry.kind is Kind.CHANGE:
            data.update(result.to_dict())
        else:
            data.setdefault("goals", []).append(result)
    return replace(written("Recorded", results), data=data)
