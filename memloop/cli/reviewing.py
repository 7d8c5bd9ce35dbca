"""The commands that keep the memory true."""

from __future__ import annotations

from argparse import Namespace

from memloop.cli.command import Command, Output, Parser, written
from memloop.cli.terminal import paint
from memloop.store.store import Store
from memloop.text import plain
from memloop.wording import report


class Conflicts(Command):
    example = "conflicts"

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.conflicts import conflicts

        found = conflicts(store)
        text = report.listing(found, "No conflicts.", paint)
        if found:
            text += "\nSupersede or retract the wrong one; "
            text += "`memloop confirm ID ID` says that both stand."
        return Output(found, text)


class Stale(Command):
    example = "stale --check"

    def add_arguments(self, parser: Parser) -> None:
        parser.switch("--check", "exit 1 if there are any, for CI")
        parser.switch("--diff", "show what changed in the code")

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.stale import stale

        found = stale(store, diff=given.diff)
        text = report.listing(found, "Nothing is stale.", paint)
        if not found:
            return Output(found, text, found.notes)
        count = plain.count(len(found), "stale entry")
        advice = f"{count}; supersede, retract or `memloop confirm` each"
        if given.check:
            return Output(found, text, found.notes, failure=advice)
        return Output(found, f"{text}\n{advice}.", found.notes)


class Confirm(Command):
    example = "confirm k3f9"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_ids()
        parser.switch(
            "--no-secret", "record only that they hold no secret, whatever they look like"
        )
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.confirm import confirm

        return written("Confirmed", confirm(store, given.ids, no_secret=given.no_secret))
