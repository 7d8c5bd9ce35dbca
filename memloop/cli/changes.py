"""The commands of the change log."""

from __future__ import annotations

from argparse import Namespace

from memloop import report
from memloop.cli.command import Output, argument, command, option, picked, repeated
from memloop.cli.terminal import paint
from memloop.cli.writing import AUTHOR, SCOPE, TAG, written
from memloop.format.change import TYPES
from memloop.ops import capturing, changelog, finding
from memloop.store.store import Store


@command(
    "capture 'kiosk logins expired early' --type fix --test 'npm test -- login'",
    argument("reason", "why the code changed", nargs="*"),
    option("--summary", "TEXT", "what changed, in one line"),
    option("--type", "TYPE", ", ".join(TYPES)),
    repeated("--risk", "TEXT", "what could break", "risks"),
    repeated("--test", "TEXT", "a test that was run", "tests"),
    repeated("--open", "TEXT", "something unresolved, kept as an Active Goal", "open_items"),
    option("--id", "ID", "describe this automatic record instead of the working tree"),
    TAG,
    SCOPE,
    AUTHOR,
)
def capture(store: Store, given: Namespace) -> Output:
    """Record the working tree's change, and why."""
    options = picked(given, "summary type risks tests tags scope open_items id")
    entries = capturing.capture(store, " ".join(given.reason), **options)
    output = written("Recorded", entries)
    # The record is the result, and always an object; the goals that --open added hang from it.
    record = next((entry.to_dict() for entry in entries if entry.kind == "change"), {})
    goals = [entry for entry in entries if entry.kind != "change"]
    output.data = {**record, "goals": goals} if goals else record
    return output


@command(
    "changes --file auth --type fix",
    argument("words", "`pr [BRANCH]` for a pull-request summary, `show ID`, or words to search for", nargs="*"),
    option("--file", "PART", "only changes to a path that contains this"),
    option("--type", "TYPE", ", ".join(TYPES)),
    option("--branch", "NAME", "only this branch"),
    option("--author", "NAME", "only authors whose name contains this"),
    option("--status", "STATUS", "archived, or all (default: the current ones)"),
    option("--limit", "N", "at most this many (default: 20)", type=int, default=20),
)
def changes(store: Store, given: Namespace) -> Output:
    """List or search the change log, or sum up a branch."""
    verb, *rest = given.words or [""]
    if verb == "pr" and len(rest) <= 1:
        text = changelog.pull_request(store, "".join(rest) or given.branch)
        return Output({"text": text}, text)
    if verb == "show" and len(rest) == 1:
        entry = finding.show(store, rest[0])
        return Output(entry, report.whole(entry, paint))
    query = " ".join(rest if verb in ("search", "list") else given.words)
    found = changelog.changes(store, query, **picked(given, "file type branch author status limit"))
    return Output(found, report.listing(found, "No changes match.", paint))
