"""The commands that change, retire or erase entries."""

from __future__ import annotations

from argparse import Namespace

from memloop.cli.command import Command, Output, Parser, written
from memloop.cli.terminal import standard_input
from memloop.store.size import over_limits
from memloop.store.store import Store
from memloop.wording import report


class Edit(Command):
    example = "edit k3f9 'scanners send a trailing CR, which must be stripped'"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_id()
        parser.add_argument("text", nargs="+", help="its new wording, or - for standard input")
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.edit import edit

        text = standard_input() if given.text == ["-"] else " ".join(given.text)
        return written("Edited", edit(store, given.id, text))


class Pin(Command):
    example = "pin k3f9"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_ids()
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.pin import pin

        return written("Pinned", pin(store, given.ids))


class Unpin(Command):
    example = "unpin k3f9"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_ids()
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.pin import unpin

        return written("Unpinned", unpin(store, given.ids))


class Compress(Command):
    example = "compress --dry-run"

    def add_arguments(self, parser: Parser) -> None:
        parser.switch("--dry-run", "only show what would move")
        parser.switch("--fit", "also archive the least useful, until MEMORY.md is under its limit")
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.compress import compress

        moved = compress(store, dry_run=given.dry_run, fit=given.fit)
        if not moved and not over_limits(store):
            moved.notes.insert(0, "Nothing is past its limit.")
        return written("Would archive" if given.dry_run else "Archived", moved)


class Archive(Command):
    example = "archive k3f9 p7wd"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_ids()
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.archive import archive

        return written("Archived", archive(store, given.ids))


class Merge(Command):
    example = "merge k3f9 p7wd --text '[db] migrations lock tables → run them at night'"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_ids()
        parser.option(
            "--text", "TEXT", "the condensed entry (default: their texts, joined)", default=None
        )
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.merge import merge

        return written("Saved", merge(store, given.ids, given.text))


class Retract(Command):
    example = "retract k3f9 'the bounce came from a typo'"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_id()
        parser.add_argument("reason", nargs="+", help="why it is wrong")
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.retract import retract

        return written("Retracted", retract(store, given.id, " ".join(given.reason)))


class Move(Command):
    example = "move k3f9 --section Gotchas"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_id()
        parser.option("--section", "SECTION", "the new section")
        parser.option("--to", "READERS", "team, personal (you, here) or user (you, everywhere)")
        parser.option("--scope", "SCOPE", "the new scope; '' for none", default=None)
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.move import move

        moved = move(store, given.id, section=given.section, scope=given.scope, to=given.to)
        return written("Placed", moved)


class Purge(Command):
    example = "purge k3f9"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_id()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.purge import purge

        purged = purge(store, given.id)
        return Output(
            purged, "\n".join([f"Purged {purged.entry.id}.", *purged.notes]), purged.notes
        )


class Undo(Command):
    example = "undo"

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.undo import undo

        undone = undo(store)
        return Output(undone, report.undone(**undone))
