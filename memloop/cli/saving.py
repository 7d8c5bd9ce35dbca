"""The commands that add entries."""

from __future__ import annotations

import os
from argparse import Namespace

from memloop.cli.command import Command, Output, Parser, picked, written
from memloop.cli.terminal import standard_input
from memloop.disk import fs
from memloop.errors import MemloopError
from memloop.model.change import TYPES
from memloop.model.entry import Kind
from memloop.records import TYPE_CHECKING, replace
from memloop.store.store import Store

if TYPE_CHECKING:
    from typing import Any


class Save(Command):
    example = "save Decisions 'chose SQLite over Redis for the queue | reason: one less service'"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument(
            "section",
            nargs="?",
            help="a section, or - for a batch of `## Section` and entries on standard input",
        )
        parser.add_argument(
            "text", nargs="*", help="the entry, or - to read it from standard input"
        )
        parser.option("--file", "PATH", "read the batch from a file")
        parser.repeated("--supersedes", "ID", "the entry that this one corrects", "supersedes")
        parser.option("--reason", "TEXT", "why that entry is superseded")
        parser.repeated("--from", "ID", "an entry that this one derives from", "sources")
        parser.repeated("--anchor", "PATH[#SYMBOL]", "code that it depends on", "anchors")
        parser.option("--expires", "DATE", "its last day: YYYY-MM-DD, or a span such as 30d")
        parser.option("--confidence", "N", "from 0 to 1, or low, medium or high")
        parser.switch("--personal", "keep it for you alone in this project, out of git")
        parser.switch("--no-secret", "it only looks as if it holds a secret, so do not redact it")
        parser.add_labels()
        parser.add_writer()
        parser.set_defaults(usage_error=parser.error)

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.save import save, save_batch

        for_all = picked(given, "tags", "scope", "expires", "confidence", "personal")
        for_one = picked(given, "supersedes", "reason", "sources", "anchors", "no_secret")
        if given.section is None and not given.file:
            given.usage_error("the following arguments are required: section")
        if given.section not in ("-", None):
            if given.file:
                raise MemloopError(
                    "--file is for a batch, which names its own sections; leave that out"
                )
            text = standard_input() if given.text == ["-"] else " ".join(given.text)
            return written("Saved", save(store, given.section, text, **for_all, **for_one))
        if given.text or any(for_one.values()):
            raise MemloopError(
                "in a batch, put an entry's options after it: `- text <!-- supersedes:ID -->`"
            )
        batch = _read(store, given.file) if given.file else standard_input()
        return written("Saved", save_batch(store, batch, **for_all))


def _read(store: Store, name: str) -> str:
    from memloop.format.batch import MAX_CHARS

    path = os.path.join(store.folder.start, os.path.expanduser(name))
    if not os.path.exists(path):
        raise MemloopError(f"{name} does not exist; check the path")
    return fs.read_text(path, MAX_CHARS)


class Checkpoint(Command):
    example = (
        "checkpoint 'root cause: scanner misses' 'It sends a trailing CR; stripped in scan.ts.'"
    )

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument("title", help="one line")
        parser.add_argument(
            "body", nargs="?", default="", help="the details, or - to read them from standard input"
        )
        parser.add_labels()
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.save import checkpoint

        body = standard_input() if given.body == "-" else given.body
        saved = checkpoint(store, given.title, body, tags=given.tags, scope=given.scope)
        return written("Saved", saved)


class Done(Command):
    example = "done k3f9 'shipped behind a flag'"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_id()
        parser.add_argument("outcome", nargs="*", help="how it ended")
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.done import done

        return written("Saved", done(store, given.id, " ".join(given.outcome)))


class Capture(Command):
    example = "capture 'kiosk logins expired early' --type fix --test 'npm test -- login'"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument("reason", nargs="*", help="why the code changed")
        parser.option("--summary", "TEXT", "what changed, in one line")
        parser.option("--type", "TYPE", ", ".join(TYPES))
        parser.repeated("--risk", "TEXT", "what could break", "risks")
        parser.repeated("--test", "TEXT", "a test that was run", "tests")
        parser.repeated("--open", "TEXT", "something unresolved, kept as a goal", "open_items")
        parser.option("--id", "ID", "describe this automatic record instead of the working tree")
        parser.switch("--personal", "keep the record for yourself, out of git")
        parser.add_labels()
        parser.add_writer()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.capture import capture

        names = ("summary", "type", "risks", "tests", "tags", "scope", "open_items", "id")
        results = capture(store, " ".join(given.reason), **picked(given, *names, "personal"))
        # The JSON is always one object: the record, with the goals that --open added inside it.
        data: dict[str, Any] = {}
        for result in results:
            if result.entry.kind is Kind.CHANGE:
                data.update(result.to_json())
            else:
                data.setdefault("goals", []).append(result)
        return replace(written("Recorded", results), data=data)
