"""The commands that add and move entries."""

from __future__ import annotations

from argparse import Namespace

from memloop import report
from memloop.cli.command import Output, argument, command, flag, option, picked, repeated
from memloop.cli.terminal import paint, standard_input
from memloop.errors import MemloopError
from memloop.format.entry import Entries, Entry
from memloop.ops import compressing, retiring, saving
from memloop.store.store import Store

AUTHOR = option("--author", "NAME", "who is writing (default: git's user.name)", dest="by")
TAG = repeated("--tag", "TAG", "a label to filter by", "tags")
SCOPE = option("--scope", "SCOPE", "where it applies, such as team/core")
ID = argument("id", "an entry's id, or the start of it")
IDS = argument("ids", "entries' ids", nargs="+", metavar="id")


def written(verb: str, result: Entry | Entries) -> Output:
    entries = [result] if isinstance(result, Entry) else result
    return Output(result, report.receipt(verb, entries, result.notes, paint), result.notes)


@command(
    "save Decisions 'chose SQLite over Redis for the queue | reason: one less service'",
    argument("section", "a section, or - for a batch of `## Section` and entries on standard input"),
    argument("text", "the entry, or - to read it from standard input", nargs="*"),
    repeated("--supersedes", "ID", "the entry that this one corrects", "supersedes"),
    option("--reason", "TEXT", "why that entry is superseded"),
    repeated("--from", "ID", "an entry that this one derives from", "sources"),
    repeated("--anchor", "PATH[#SYMBOL]", "code that it depends on", "anchors"),
    option("--expires", "DATE", "its last day: YYYY-MM-DD, or a span such as 30d"),
    option("--confidence", "N", "from 0 to 1, or low, medium or high"),
    TAG,
    SCOPE,
    AUTHOR,
)
def save(store: Store, given: Namespace) -> Output:
    """Add an entry, or a batch of them."""
    shared, single = picked(given, "tags scope expires confidence"), picked(given, "supersedes reason sources anchors")
    if given.section != "-":
        text = standard_input() if given.text == ["-"] else " ".join(given.text)
        return written("Saved", saving.save(store, given.section, text, **shared, **single))
    if given.text or any(single.values()):
        raise MemloopError("in a batch, put an entry's options after it: `- text <!-- supersedes:ID -->`")
    return written("Saved", saving.save_batch(store, standard_input(), **shared))


@command(
    "checkpoint 'root cause: scanner misses' 'It sends a trailing CR; stripped in scan.ts.'",
    argument("title", "one line"),
    argument("body", "the details, or - to read them from standard input", nargs="?", default=""),
    TAG,
    SCOPE,
    AUTHOR,
)
def checkpoint(store: Store, given: Namespace) -> Output:
    """Add to your personal Checkpoint Log."""
    body = standard_input() if given.body == "-" else given.body
    return written("Saved", saving.checkpoint(store, given.title, body, **picked(given, "tags scope")))


@command("done k3f9 'shipped behind a flag'", ID, argument("outcome", "how it ended", nargs="*"), AUTHOR)
def done(store: Store, given: Namespace) -> Output:
    """Turn a goal into a Completed entry."""
    return written("Saved", saving.done(store, given.id, " ".join(given.outcome)))


@command("compress --dry-run", flag("--dry-run", "only show what would move"), AUTHOR)
def compress(store: Store, given: Namespace) -> Output:
    """Move what is past its limit to the archive."""
    moved = compressing.compress(store, dry_run=given.dry_run)
    moved.notes[:0] = [] if moved else ["Nothing is past its limit."]
    return written("Would archive" if given.dry_run else "Archived", moved)


@command("archive k3f9 p7wd", IDS, AUTHOR)
def archive(store: Store, given: Namespace) -> Output:
    """Move entries to the archive."""
    return written("Archived", retiring.archive(store, given.ids))


@command(
    "merge k3f9 p7wd --text '[db] migrations lock tables → run them at night'",
    IDS,
    option("--text", "TEXT", "the condensed entry (default: their texts, joined)", default=None),
    AUTHOR,
)
def merge(store: Store, given: Namespace) -> Output:
    """Condense entries into one that points to them."""
    return written("Saved", retiring.merge(store, given.ids, given.text))


@command("retract k3f9 'the bounce came from a typo'", ID, argument("reason", "why it is wrong", nargs="+"), AUTHOR)
def retract(store: Store, given: Namespace) -> Output:
    """Withdraw an entry that is wrong."""
    return written("Retracted", retiring.retract(store, given.id, " ".join(given.reason)))


@command(
    "move k3f9 --section Gotchas",
    ID,
    option("--section", "SECTION", "the new section; a team section promotes a personal entry"),
    option("--scope", "SCOPE", "the new scope; '' for none", default=None),
    AUTHOR,
)
def move(store: Store, given: Namespace) -> Output:
    """Change an entry's section or scope, or restore it from the archive."""
    return written("Placed", retiring.move(store, given.id, **picked(given, "section scope")))


@command("purge k3f9", ID)
def purge(store: Store, given: Namespace) -> Output:
    """Erase an entry from every file, index and journal."""
    from memloop.ops import erasing

    entry = erasing.purge(store, given.id)
    return Output(entry, "\n".join([f"Purged {entry.id}.", *entry.notes]), entry.notes)


@command("undo")
def undo(store: Store, given: Namespace) -> Output:
    """Take back the last write."""
    from memloop.ops import erasing

    undone = erasing.undo(store)
    return Output(undone, report.undone(**undone))
