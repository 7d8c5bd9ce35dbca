"""The commands that find and show entries."""

from __future__ import annotations

import os
from argparse import Namespace

from memloop.cli.command import (
    ID,
    Output,
    UsageError,
    argument,
    as_text,
    command,
    limit,
    listed,
    option,
    picked,
    repeated,
    switch,
)
from memloop.cli.terminal import ProgressLine, paint, table
from memloop.model.change import TYPES
from memloop.store.store import Store
from memloop.text import plain
from memloop.wording import report

_FILTER_NAMES = ("section", "status", "tags", "scope", "author", "since", "before")
_AUTHOR_FILTER = option("--author", "NAME", "only authors whose name contains this")
_LABEL_FILTERS = (
    repeated("--tag", "TAG", "only entries with this tag", "tags"),
    option("--scope", "SCOPE", "only entries in this scope or below it"),
)
_FILTERS = (
    option("--section", "SECTION", "only this section"),
    option(
        "--status", "STATUS", "live, contested, archived, superseded, retracted, expired or all"
    ),
    *_LABEL_FILTERS,
    _AUTHOR_FILTER,
    option("--since", "DATE", "only from this date on: YYYY-MM-DD, or a span such as 7d"),
    option("--before", "DATE", "only before this date"),
)


@command(
    "recall late fees --section Decisions",
    argument("words", 'what to look for; "quotes" make a phrase', nargs="*"),
    switch("--all", "like grep: every word as a substring, newest first", dest="substring"),
    switch("--semantic", "also rank by meaning (the first use downloads a model)"),
    limit(10),
    *_FILTERS,
    takes_any_words=True,
)
def run_recall(store: Store, given: Namespace) -> Output:
    """Search all of the memory, best match first."""
    from memloop.history import wording
    from memloop.ops.history import beside_entries
    from memloop.ops.recall import recall

    if not given.words:
        raise UsageError("give the words to search for")

    query = " ".join(given.words)
    filters = picked(given, *_FILTER_NAMES)
    how = picked(given, "limit", "substring", "semantic")
    found = recall(store, query, progress=ProgressLine(), **how, **filters)
    text = report.matches(found, query, paint)
    if not found and any(filters.values()):
        text += " Filters were applied."
    if not given.json and not any(filters.values()):  # sessions have none of these to filter by
        text = wording.under_entries(text, beside_entries(store, query), paint)
    return Output(found, text)


@command("list --section Gotchas", limit(None), *_FILTERS)
def run_list(store: Store, given: Namespace) -> Output:
    """List the live and contested entries, newest first."""
    from memloop.ops.lookup import list_entries

    found = list_entries(store, limit=given.limit, **picked(given, *_FILTER_NAMES))
    if given.json:  # wording every row of a large memory would be most of the time
        return Output(found, "")
    return listed(found, "No entries.")


@command(
    "show k3f9",
    ID,
    switch("--patch", "a change's diff"),
    option("--file", "PART", "only the diff of files whose path contains this"),
)
def run_show(store: Store, given: Namespace) -> Output:
    """Show one entry whole."""
    from memloop.ops.changes import patch
    from memloop.ops.lookup import show

    found = show(store, given.id)
    if not (given.patch or given.file):
        return Output(found, report.whole(found, paint))
    diff = patch(store, found.entry.id, given.file)
    return Output({**found.to_dict(), "patch": diff}, report.patch(diff))


@command("trace k3f9", ID)
def run_trace(store: Store, given: Namespace) -> Output:
    """Show an entry's history, in both directions."""
    from memloop.ops.lookup import trace

    chain = trace(store, given.id)
    return Output(chain, report.chain(chain, paint))


@command("related k3f9", ID, limit(10))
def run_related(store: Store, given: Namespace) -> Output:
    """List an entry's neighbours, and why each is one."""
    from memloop.ops.lookup import related

    return listed(related(store, given.id, limit=given.limit), "Nothing is related.")


@command("tags")
def run_tags(store: Store, given: Namespace) -> Output:
    """List the tags and anchored files, with counts."""
    from memloop.ops.lookup import tags

    counts = tags(store)
    return Output(counts, report.tags(counts))


@command(
    "changes --file auth --type fix",
    argument(
        "words",
        "`pr [BRANCH]` for a pull-request summary, `show ID`, or words to search for",
        nargs="*",
    ),
    option("--file", "PART", "only changes to a path that contains this"),
    option("--type", "TYPE", ", ".join(TYPES)),
    option("--branch", "NAME", "only this branch"),
    _AUTHOR_FILTER,
    option("--status", "STATUS", "archived, or all (default: the current ones)"),
    limit(20),
)
def run_changes(store: Store, given: Namespace) -> Output:
    """List or search the change log, or sum up a branch."""
    from memloop.ops.changes import changes
    from memloop.ops.lookup import show
    from memloop.ops.pull_request import pull_request

    verb, *rest = given.words or [""]
    if verb == "pr" and len(rest) <= 1:
        return as_text(pull_request(store, rest[0] if rest else given.branch))
    if verb == "show" and len(rest) == 1:
        record = show(store, rest[0])
        return Output(record, report.whole(record, paint))
    query = " ".join(rest if verb in ("search", "list") else given.words)
    filters = picked(given, "file", "type", "branch", "author", "status", "limit")
    return listed(changes(store, query, **filters), "No changes match.")


@command(
    "brief --explain",
    option("--budget", "N", "its size in characters, 10,000 at most", type=int, default=None),
    switch("--explain", "say why each entry is in or out"),
    option("--host", "HOST", "as this host would get it", default="claude"),
)
def run_brief(store: Store, given: Namespace) -> Output:
    """Print exactly what a session is given at its start."""
    from memloop.ops import brief
    from memloop.recall.brief import compose

    if not given.explain:
        summary = brief.summary(compose(store, given.budget, host=given.host))
        return Output(summary, summary["text"])
    found = brief.explain(store, given.budget, host=given.host)
    rows = []
    for entry in found["entries"]:
        place = "in" if entry["included"] else "out"
        cells = [
            place,
            entry["id"],
            entry["section"],
            entry["why"],
            plain.shorten(entry["text"], 60),
        ]
        rows.append([plain.one_line(plain.visible(cell)) for cell in cells])
    used = f"{found['used']:,} of {found['budget']:,} characters used."
    return Output(found, f"{table(rows)}\n{used}".lstrip())


@command(
    "bundle --tag billing",
    *_LABEL_FILTERS,
    option("--budget", "N", "its size in characters (default: 6,000)", type=int, default=6000),
    switch("--personal", "add your own entries, state and checkpoints"),
)
def run_bundle(store: Store, given: Namespace) -> Output:
    """Write a hand-over note."""
    from memloop.ops.bundle import bundle

    return as_text(bundle(store, **picked(given, "tags", "scope", "budget", "personal")))


@command(
    "view --no-open",
    option("--output", "PATH", "where to write it (default: in .local/, as it is personal)"),
    switch("--history", "with --output, include your past sessions"),
    switch("--personal", "with --output, include your own entries"),
    switch("--no-open", "write it without opening a browser"),
)
def run_view(store: Store, given: Namespace) -> Output:
    """Write the memory as one HTML page, and open it."""
    from memloop.viewer import page

    output = os.path.join(store.folder.start, given.output) if given.output else ""
    path = page.write(store, output, history=given.history, personal=given.personal)
    if not given.no_open and not given.json:
        page.open_in_browser(path)
    return Output({"path": path}, f"Wrote {path}")
