"""The commands that look entries up."""

from __future__ import annotations

from argparse import Namespace

from memloop import report
from memloop.cli.command import Output, argument, command, flag, option, picked, repeated
from memloop.cli.terminal import paint, progress, table
from memloop.ops import finding
from memloop.store.store import Store
from memloop.text import plain

_ID = argument("id", "an entry's id, or the start of it")
_TAG = repeated("--tag", "TAG", "only entries with this tag", "tags")
_SCOPE = option("--scope", "SCOPE", "only entries in this scope or below it")
_FILTERS = (
    option("--section", "SECTION", "only this section"),
    option("--status", "STATUS", "live, contested, archived, superseded, retracted, expired or all"),
    _TAG,
    _SCOPE,
    option("--author", "NAME", "only authors whose name contains this"),
    option("--since", "DATE", "only from this date on: YYYY-MM-DD, or a span such as 7d"),
    option("--before", "DATE", "only before this date"),
)
_FILTER_NAMES = "section status tags scope author since before limit"


@command(
    "recall late fees --section Decisions",
    argument("words", 'what to look for; "quotes" make a phrase', nargs="*"),
    flag("--all", "like grep: every word as a substring, newest first", dest="substring"),
    flag("--semantic", "also rank by meaning (the first use downloads a model)"),
    option("--limit", "N", "at most this many (default: 10)", type=int, default=10),
    *_FILTERS,
)
def recall(store: Store, given: Namespace) -> Output:
    """Search all of the memory, best match first."""
    query, options = " ".join(given.words), picked(given, f"substring semantic {_FILTER_NAMES}")
    found = finding.recall(store, query, progress=progress, **options)
    filtered = not found and any(options[name] for name in _FILTER_NAMES.split()[:-1])
    return Output(found, report.matches(found, query, paint) + " Filters were applied." * filtered)


@command("list --section Gotchas", option("--limit", "N", "at most this many", type=int, default=None), *_FILTERS)
def list_entries(store: Store, given: Namespace) -> Output:
    """List the live and contested entries, newest first."""
    found = finding.entries(store, **picked(given, _FILTER_NAMES))
    return Output(found, "" if given.json else report.listing(found, "No entries.", paint))


@command(
    "show k3f9",
    _ID,
    flag("--patch", "a change's diff"),
    option("--file", "PART", "only the diff of files whose path contains this"),
)
def show(store: Store, given: Namespace) -> Output:
    """Show one entry whole."""
    entry = finding.show(store, given.id)
    if not (given.patch or given.file):
        return Output(entry, report.whole(entry, paint))
    from memloop.ops import changelog

    diff = changelog.patch(store, entry.id, given.file)
    return Output({**entry.to_dict(), "patch": diff}, report.patch(diff))


@command(
    "brief --explain",
    option("--budget", "N", "its size in UTF-16 units, 10,000 at most", type=int, default=None),
    flag("--explain", "say why each entry is in or out"),
)
def brief(store: Store, given: Namespace) -> Output:
    """Print exactly what a session is given at its start."""
    from memloop.ops import briefing, explaining

    if not given.explain:
        summary = explaining.summary(briefing.compose(store, given.budget))
        return Output(summary, summary["text"])
    found = explaining.explain(store, given.budget)
    rows = [
        ("in" if e["included"] else "out", e["id"], e["section"], e["why"], plain.shorten(e["text"], 60))
        for e in found["entries"]
    ]
    lines = table([tuple(plain.one_line(plain.visible(cell)) for cell in row) for row in rows])
    return Output(found, f"{lines}\n{found['used']:,} of {found['budget']:,} units used.".lstrip())


@command("trace k3f9", _ID)
def trace(store: Store, given: Namespace) -> Output:
    """Show an entry's history, in both directions."""
    from memloop.ops import relations

    chain = relations.trace(store, given.id)
    return Output(chain, report.chain(chain, paint))


@command("related k3f9", _ID, option("--limit", "N", "at most this many (default: 10)", type=int, default=10))
def related(store: Store, given: Namespace) -> Output:
    """List an entry's neighbours, and why each is one."""
    from memloop.ops import relations

    found = relations.related(store, given.id, limit=given.limit)
    return Output(found, report.listing(found, "Nothing is related.", paint))


@command("tags")
def tags(store: Store, given: Namespace) -> Output:
    """List the tags and anchored files, with counts."""
    from memloop.ops import relations

    found = relations.tags(store)
    return Output(found, report.tags(found))


@command(
    "bundle --tag billing",
    _TAG,
    _SCOPE,
    option("--budget", "N", "its size in characters (default: 6,000)", type=int, default=6000),
)
def bundle(store: Store, given: Namespace) -> Output:
    """Write a hand-over note."""
    from memloop.ops import bundling

    text = bundling.bundle(store, **picked(given, "tags scope budget"))
    return Output({"text": text}, text)
