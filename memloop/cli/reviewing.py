"""The commands that keep the memory true."""

from __future__ import annotations

from argparse import Namespace

from memloop.cli.command import (
    IDS,
    WRITER,
    Output,
    argument,
    command,
    switch,
    written,
)
from memloop.cli.terminal import paint, standard_input
from memloop.errors import unknown
from memloop.store.store import Store
from memloop.text import plain
from memloop.wording import report


@command("conflicts")
def run_conflicts(store: Store, given: Namespace) -> Output:
    """List the entries that contradict each other."""
    from memloop.ops.review import conflicts

    found = conflicts(store)
    text = report.listing(found, "No conflicts.", paint)
    if found:
        text += "\nSupersede or retract the wrong one; "
        text += "`memloop confirm ID ID` says that both stand."
    return Output(found, text)


@command(
    "stale --check",
    switch("--check", "exit 1 if there are any, for CI"),
    switch("--diff", "show what changed in the code"),
)
def run_stale(store: Store, given: Namespace) -> Output:
    """List the entries whose code has changed or gone."""
    from memloop.ops.review import stale

    found = stale(store, diff=given.diff)
    text = report.listing(found, "Nothing is stale.", paint)
    if not found:
        return Output(found, text, found.notes)
    count = plain.count(len(found), "stale entry")
    advice = f"{count}; supersede, retract or `memloop confirm` each"
    if given.check:
        return Output(found, text, found.notes, failure=advice)
    return Output(found, f"{text}\n{advice}.", found.notes)


@command(
    "confirm k3f9",
    IDS,
    switch("--no-secret", "record only that they hold no secret, whatever they look like"),
    WRITER,
)
def run_confirm(store: Store, given: Namespace) -> Output:
    """Record that entries are still true."""
    from memloop.ops.amending import confirm

    return written("Confirmed", confirm(store, given.ids, no_secret=given.no_secret))


@command(
    "rules try 'before running: `git commit` needs `make lint`'",
    argument(
        "words",
        "`try TEXT` replays a rule over recent transcripts (- for standard input)",
        nargs="*",
    ),
    takes_any_words=True,
)
def run_rules(store: Store, given: Namespace) -> Output:
    """List the rules and how they have fared, or try one on past sessions."""
    from memloop.ops.rules import rules, rules_try

    verb, *words = given.words or ["list"]
    if verb == "try":
        tried = rules_try(store, standard_input() if words == ["-"] else " ".join(words))
        return Output(tried, report.trial(tried))
    if verb != "list":
        raise unknown("rules command", verb, ["list", "try"])
    found = rules(store)
    return Output(found, report.rules(found))
