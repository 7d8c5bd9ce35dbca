"""The commands that find and show entries and past sessions."""

import os
from argparse import Namespace

from memloop import ops
from memloop.base import MemloopError, unknown
from memloop.cli.arguments import ID, argument, limit, option, repeated, switch
from memloop.cli.command import Output, UsageError, command, picked
from memloop.cli.terminal import ProgressLine, paint, standard_input, table
from memloop.history import wording
from memloop.model import Results
from memloop.model.change import TYPES
from memloop.store import Store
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
    if not given.words:
        raise UsageError("give the words to search for")

    query = " ".join(given.words)
    filters = picked(given, *_FILTER_NAMES)
    how = picked(given, "limit", "substring", "semantic")
    found = ops.lookup.recall(store, query, progress=ProgressLine(), **how, **filters)
    text = report.matches(found, query, paint)
    if not found and any(filters.values()):
        text += " Filters were applied."
    if not given.json and not any(filters.values()):  # sessions have none of these to filter by
        text = wording.under_entries(text, ops.history.beside_entries(store, query), paint)
    return Output(found, text)


@command("list --section Gotchas", limit(None), *_FILTERS)
def run_list(store: Store, given: Namespace) -> Output:
    """List the live and contested entries, newest first."""
    found = ops.lookup.list_entries(store, limit=given.limit, **picked(given, *_FILTER_NAMES))
    if given.json:  # wording every row of a large memory would be most of the time
        return Output(found, "")
    return _listed(found, "No entries.")


@command(
    "show k3f9",
    ID,
    switch("--patch", "a change's diff"),
    option("--file", "PART", "only the diff of files whose path contains this"),
)
def run_show(store: Store, given: Namespace) -> Output:
    """Show one entry whole."""
    found = ops.lookup.show(store, given.id)
    if not (given.patch or given.file):
        return Output(found, report.whole(found, paint))
    diff = ops.changes.patch(store, found.entry.id, given.file)
    return Output({**found.to_dict(), "patch": diff}, report.patch(diff))


@command("trace k3f9", ID)
def run_trace(store: Store, given: Namespace) -> Output:
    """Show an entry's history, in both directions."""
    chain = ops.lookup.trace(store, given.id)
    return Output(chain, report.chain(chain, paint))


@command("related k3f9", ID, limit(10))
def run_related(store: Store, given: Namespace) -> Output:
    """List an entry's neighbours, and why each is one."""
    return _listed(ops.lookup.related(store, given.id, limit=given.limit), "Nothing is related.")


@command("tags")
def run_tags(store: Store, given: Namespace) -> Output:
    """List the tags and anchored files, with counts."""
    counts = ops.lookup.tags(store)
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
    verb, *rest = given.words or [""]
    if verb == "pr" and len(rest) <= 1:
        text = ops.changes.pull_request(store, rest[0] if rest else given.branch)
        return Output({"text": text}, text)
    if verb == "show" and len(rest) == 1:
        record = ops.lookup.show(store, rest[0])
        return Output(record, report.whole(record, paint))
    query = " ".join(rest if verb in ("search", "list") else given.words)
    filters = picked(given, "file", "type", "branch", "author", "status", "limit")
    return _listed(ops.changes.changes(store, query, **filters), "No changes match.")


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
    text = ops.brief.bundle(store, **picked(given, "tags", "scope", "budget", "personal"))
    return Output({"text": text}, text)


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
    page = ops.learn.learn(store, done=given.done)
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
    found = ops.history.history(store, query, **picked(given, "limit", "since", "branch", "file"))
    nothing = (
        "No past session matches. `memloop history import` takes in those that the hosts have."
    )
    if not found and not store.setting("history"):
        nothing = "No past session matches, and history is off."
    return Output(found, wording.listing(found, nothing, paint))


def _show(store: Store, given: Namespace, words: list[str]) -> Output:
    if not words:
        raise MemloopError("give the id of a session; `memloop history` lists them")
    how = picked(given, "passage", "budget")
    session = ops.history.history_show(store, words[0], " ".join(words[1:]), **how)
    return Output(session, wording.whole(session, paint))


def _import(store: Store, given: Namespace, words: list[str]) -> Output:
    if len(words) > 1:
        raise MemloopError("history import takes one path; name the folder that has them all")
    path = os.path.join(store.folder.start, os.path.expanduser(words[0])) if words else ""
    if words and not os.path.exists(path):  # from here, and not from -C
        path = words[0]
    done = ops.history_import.history_import(store, path, progress=ProgressLine())
    return Output(done, wording.imported(done))


def _forget(store: Store, given: Namespace, words: list[str]) -> Output:
    ids = ops.history.history_forget(store, words, all=given.all)
    text = (
        f"Erased {plain.count(len(ids), 'session')} for good. The host keeps its own transcripts."
    )
    return Output(ids, text)


_VERBS = {"list": _list, "search": _search, "show": _show, "import": _import, "forget": _forget}


def _listed(results: Results, nothing: str) -> Output:
    return Output(results, report.listing(results, nothing, paint))
