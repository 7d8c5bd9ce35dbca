"""The commands that add, change, retire or erase entries."""

import os
from argparse import Namespace

from memloop import ops
from memloop.base import Any, MemloopError, replace
from memloop.cli.arguments import ID, IDS, LABELS, WRITER, argument, option, repeated, switch
from memloop.cli.command import Output, UsageError, command, picked, written
from memloop.cli.terminal import standard_input
from memloop.disk import fs
from memloop.model import Kind
from memloop.model.change import TYPES
from memloop.store import Store
from memloop.store.size import over_limits
from memloop.wording import report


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
        return written("Saved", ops.save.save(store, given.section, text, **for_all, **for_one))
    if given.text or any(for_one.values()):
        raise MemloopError(
            "in a batch, put an entry's options after it: `- text <!-- supersedes:ID -->`"
        )
    batch = _read(store, given.file) if given.file else standard_input()
    return written("Saved", ops.save.save_batch(store, batch, **for_all))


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
    body = standard_input() if given.body == "-" else given.body
    saved = ops.save.checkpoint(store, given.title, body, tags=given.tags, scope=given.scope)
    return written("Saved", saved)


@command(
    "done k3f9 'shipped behind a flag'", ID, argument("outcome", "how it ended", nargs="*"), WRITER
)
def run_done(store: Store, given: Namespace) -> Output:
    """Turn a goal into a Completed entry."""
    return written("Saved", ops.revising.done(store, given.id, " ".join(given.outcome)))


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
    names = ("summary", "type", "risks", "tests", "tags", "scope", "open_items", "id")
    results = ops.changes.capture(
        store, " ".join(given.reason), **picked(given, *names, "personal")
    )
    # The JSON is always one object: the record, with the goals that --open added inside it.
    data: dict[str, Any] = {}
    for result in results:
        if result.entry.kind is Kind.CHANGE:
            data.update(result.to_dict())
        else:
            data.setdefault("goals", []).append(result)
    return replace(written("Recorded", results), data=data)


@command(
    "edit k3f9 'scanners send a trailing CR, which must be stripped'",
    ID,
    argument("text", "its new wording, or - for standard input", nargs="+"),
    WRITER,
)
def run_edit(store: Store, given: Namespace) -> Output:
    """Reword an entry, keeping its id and author."""
    text = standard_input() if given.text == ["-"] else " ".join(given.text)
    return written("Edited", ops.revising.edit(store, given.id, text))


@command("pin k3f9", IDS, WRITER)
def run_pin(store: Store, given: Namespace) -> Output:
    """Keep entries in every brief."""
    return written("Pinned", ops.revising.pin(store, given.ids))


@command("unpin k3f9", IDS, WRITER)
def run_unpin(store: Store, given: Namespace) -> Output:
    """Let pinned entries take their turn again."""
    return written("Unpinned", ops.revising.unpin(store, given.ids))


@command(
    "compress --dry-run",
    switch("--dry-run", "only show what would move"),
    switch("--fit", "also archive the least useful, until MEMORY.md is under its limit"),
    WRITER,
)
def run_compress(store: Store, given: Namespace) -> Output:
    """Move what is past its limit to the archive."""
    moved = ops.compress.compress(store, dry_run=given.dry_run, fit=given.fit)
    if not moved and not over_limits(store):
        moved.notes.insert(0, "Nothing is past its limit.")
    return written("Would archive" if given.dry_run else "Archived", moved)


@command("archive k3f9 p7wd", IDS, WRITER)
def run_archive(store: Store, given: Namespace) -> Output:
    """Move entries to the archive."""
    return written("Archived", ops.revising.archive(store, given.ids))


@command(
    "merge k3f9 p7wd --text '[db] migrations lock tables → run them at night'",
    IDS,
    option("--text", "TEXT", "the condensed entry (default: their texts, joined)", default=None),
    WRITER,
)
def run_merge(store: Store, given: Namespace) -> Output:
    """Condense entries into one that points to them."""
    return written("Saved", ops.revising.merge(store, given.ids, given.text))


@command(
    "retract k3f9 'the bounce came from a typo'",
    ID,
    argument("reason", "why it is wrong", nargs="+"),
    WRITER,
)
def run_retract(store: Store, given: Namespace) -> Output:
    """Withdraw an entry that is wrong."""
    return written("Retracted", ops.revising.retract(store, given.id, " ".join(given.reason)))


@command(
    "move k3f9 --section Gotchas",
    ID,
    option("--section", "SECTION", "the new section"),
    option("--to", "READERS", "team, personal (you, here), user (you, everywhere) or CLAUDE.md"),
    option("--scope", "SCOPE", "the new scope; '' for none", default=None),
    WRITER,
)
def run_move(store: Store, given: Namespace) -> Output:
    """Change an entry's section, scope or readers, or restore it from the archive."""
    moved = ops.move.move(store, given.id, section=given.section, scope=given.scope, to=given.to)
    return written("Placed", moved)


@command("purge k3f9", ID)
def run_purge(store: Store, given: Namespace) -> Output:
    """Erase an entry from every file, index and journal."""
    purged = ops.taking_back.purge(store, given.id)
    return Output(purged, "\n".join([f"Purged {purged.entry.id}.", *purged.notes]), purged.notes)


@command("undo")
def run_undo(store: Store, given: Namespace) -> Output:
    """Take back the last write."""
    undone = ops.taking_back.undo(store)
    return Output(undone, report.undone(**undone))
