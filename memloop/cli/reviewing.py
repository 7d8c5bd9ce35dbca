"""The commands that keep the memory true."""

from __future__ import annotations

from argparse import Namespace

from memloop import report
from memloop.cli.command import Output, command, flag
from memloop.cli.terminal import paint
from memloop.cli.writing import AUTHOR, IDS, written
from memloop.ops import reviewing
from memloop.store.store import Store
from memloop.text import plain


@command("conflicts")
def conflicts(store: Store, given: Namespace) -> Output:
    """List the entries that contradict each other."""
    found = reviewing.conflicts(store)
    advice = "\nSupersede or retract the wrong one; `memloop confirm ID ID` says that both stand."
    return Output(found, report.listing(found, "No conflicts.", paint) + advice * bool(found))


@command("stale --check", flag("--check", "exit 1 if there are any, for CI"))
def stale(store: Store, given: Namespace) -> Output:
    """List the entries whose code has changed or gone."""
    found = reviewing.stale(store)
    advice = f"{plain.count(len(found), 'stale entry')}; supersede, retract or `memloop confirm` each"
    text = report.listing(found, "Nothing is stale.", paint) + f"\n{advice}." * (bool(found) and not given.check)
    return Output(found, text, found.notes, advice if found and given.check else "")


@command("confirm k3f9", IDS, AUTHOR)
def confirm(store: Store, given: Namespace) -> Output:
    """Record that entries are still true."""
    return written("Confirmed", reviewing.confirm(store, given.ids))
