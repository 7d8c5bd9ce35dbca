"""The commands that find and show entries."""

from __future__ import annotations

import os
from argparse import Namespace

from memloop.cli.command import FILTERS, Command, Output, Parser, as_text, listed, picked
from memloop.cli.terminal import ProgressLine, paint, table
from memloop.model.change import TYPES
from memloop.store.store import Store
from memloop.text import plain
from memloop.wording import report


class Recall(Command):
    example = "recall late fees --section Decisions"
    takes_any_words = True
    needs_words = True

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument("words", nargs="*", help='what to look for; "quotes" make a phrase')
        parser.switch(
            "--all", "like grep: every word as a substring, newest first", dest="substring"
        )
        parser.switch("--semantic", "also rank by meaning (the first use downloads a model)")
        parser.add_limit(10)
        parser.add_filters()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.history import wording
        from memloop.ops.history import beside_entries
        from memloop.ops.recall import recall

        query = " ".join(given.words)
        filters = picked(given, *FILTERS)
        how = picked(given, "limit", "substring", "semantic")
        found = recall(store, query, progress=ProgressLine(), **how, **filters)
        text = report.matches(found, query, paint)
        if not found and any(filters.values()):
            text += " Filters were applied."
        if not given.json and not any(filters.values()):  # sessions have none of these to filter by
            text = wording.under_entries(text, beside_entries(store, query), paint)
        return Output(found, text)


class List(Command):
    example = "list --section Gotchas"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_limit(None)
        parser.add_filters()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.list import list_entries

        found = list_entries(store, limit=given.limit, **picked(given, *FILTERS))
        if given.json:  # wording every row of a large memory would be most of the time
            return Output(found, "")
        return listed(found, "No entries.")


class Show(Command):
    example = "show k3f9"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_id()
        parser.switch("--patch", "a change's diff")
        parser.option("--file", "PART", "only the diff of files whose path contains this")

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.changes import patch
        from memloop.ops.show import show

        found = show(store, given.id)
        if not (given.patch or given.file):
            return Output(found, report.whole(found, paint))
        diff = patch(store, found.entry.id, given.file)
        return Output({**found.to_json(), "patch": diff}, report.patch(diff))


class Trace(Command):
    example = "trace k3f9"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_id()

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.trace import trace

        chain = trace(store, given.id)
        return Output(chain, report.chain(chain, paint))


class Related(Command):
    example = "related k3f9"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_id()
        parser.add_limit(10)

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.related import related

        return listed(related(store, given.id, limit=given.limit), "Nothing is related.")


class Tags(Command):
    example = "tags"

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.list import tags

        counts = tags(store)
        return Output(counts, report.tags(counts))


class Changes(Command):
    example = "changes --file auth --type fix"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_argument(
            "words",
            nargs="*",
            help="`pr [BRANCH]` for a pull-request summary, `show ID`, or words to search for",
        )
        parser.option("--file", "PART", "only changes to a path that contains this")
        parser.option("--type", "TYPE", ", ".join(TYPES))
        parser.option("--branch", "NAME", "only this branch")
        parser.add_author_filter()
        parser.option("--status", "STATUS", "archived, or all (default: the current ones)")
        parser.add_limit(20)

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.changes import changes
        from memloop.ops.pull_request import pull_request
        from memloop.ops.show import show

        verb, *rest = given.words or [""]
        if verb == "pr" and len(rest) <= 1:
            return as_text(pull_request(store, rest[0] if rest else given.branch))
        if verb == "show" and len(rest) == 1:
            record = show(store, rest[0])
            return Output(record, report.whole(record, paint))
        query = " ".join(rest if verb in ("search", "list") else given.words)
        filters = picked(given, "file", "type", "branch", "author", "status", "limit")
        return listed(changes(store, query, **filters), "No changes match.")


class Brief(Command):
    example = "brief --explain"

    def add_arguments(self, parser: Parser) -> None:
        parser.option(
            "--budget", "N", "its size in characters, 10,000 at most", type=int, default=None
        )
        parser.switch("--explain", "say why each entry is in or out")

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops import brief
        from memloop.recall.brief import compose

        if not given.explain:
            summary = brief.summary(compose(store, given.budget))
            return Output(summary, summary["text"])
        found = brief.explain(store, given.budget)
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


class Bundle(Command):
    example = "bundle --tag billing"

    def add_arguments(self, parser: Parser) -> None:
        parser.add_label_filters()
        parser.option(
            "--budget", "N", "its size in characters (default: 6,000)", type=int, default=6000
        )

        parser.switch("--personal", "add your own entries, state and checkpoints")

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.ops.bundle import bundle

        return as_text(bundle(store, **picked(given, "tags", "scope", "budget", "personal")))


class View(Command):
    example = "view --no-open"

    def add_arguments(self, parser: Parser) -> None:
        parser.option(
            "--output", "PATH", "where to write it (default: in .local/, as it is personal)"
        )
        parser.switch("--history", "with --output, include your past sessions")
        parser.switch("--personal", "with --output, include your own entries")
        parser.switch("--no-open", "write it without opening a browser")

    def run(self, store: Store, given: Namespace) -> Output:
        from memloop.viewer import page

        output = os.path.join(store.folder.start, given.output) if given.output else ""
        path = page.write(store, output, history=given.history, personal=given.personal)
        if not given.no_open and not given.json:
            page.open_in_browser(path)
        return Output({"path": path}, f"Wrote {path}")
