"""Compare two versions of a project: which changed symbols are flagged, and which others.

The truth comes from tree-sitter, a parser that memloop does not use: a function or class has
changed if its tokens have, comments aside. It needs `tree-sitter` and each language's grammar.
A Python change of quotes or brackets alone counts as a miss, since memloop ignores it.
"""

from __future__ import annotations

import argparse
import importlib
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tree_sitter import Language, Parser

from benchmarks.scratch import print_table
from memloop.anchors import fingerprints

_GRAMMARS = {
    ".py": "python",
    ".js": "javascript",
    ".ts": "typescript",
    ".c": "c",
    ".go": "go",
    ".java": "java",
    ".rs": "rust",
}
_DEFINITIONS = {
    *("function_definition", "class_definition", "function_declaration", "class_declaration"),
    *(
        "method_definition",
        "method_declaration",
        "function_item",
        "struct_item",
        "interface_declaration",
    ),
}


def parser_for(suffix: str) -> Any:
    grammar = importlib.import_module(f"tree_sitter_{_GRAMMARS[suffix]}")
    return Parser(
        Language(grammar.language_typescript() if suffix == ".ts" else grammar.language())
    )


def tokens(root: Any) -> Iterator[bytes]:
    pending = [root]
    while pending:
        node = pending.pop()
        if "comment" not in node.type:
            is_leaf = not node.children or "string" in node.type
            yield node.text if is_leaf else b"{" * (node.type == "block")
            pending += [] if is_leaf else node.children[::-1]


def definitions(parser: Any, data: bytes) -> dict[str, list[list[bytes]]]:
    found, pending = defaultdict(list), [("", parser.parse(data).root_node)]
    while pending:
        prefix, node = pending.pop()
        if node.type in _DEFINITIONS and (name := _name(node)).isidentifier():
            found[prefix + name].append(
                list(tokens(node.parent if node.parent.type == "decorated_definition" else node))
            )
            prefix += name + "."
        pending += [(prefix, child) for child in node.children]
    return found


def _name(node: Any) -> str:
    while inner := node.child_by_field_name("name") or node.child_by_field_name("declarator"):
        node = inner
    return str(node.text.decode("utf-8", "replace"))


def compare(old: Path, new: Path) -> Counter[tuple[str, bool]]:
    tally: Counter[tuple[str, bool]] = Counter()
    for before in (
        path for path in sorted(old.rglob("*")) if path.suffix in _GRAMMARS and path.is_file()
    ):
        after = new / before.relative_to(old)
        if not after.is_file() or before.stat().st_size > 400_000:
            continue
        versions, parser = [before.read_bytes(), after.read_bytes()], parser_for(before.suffix)
        was, now = (definitions(parser, data) for data in versions)
        for symbol in was:
            changed = was[symbol] != now.get(symbol)
            tally["all", changed] += 1
            marks = [fingerprints.of_code(before.name, data, symbol) for data in versions]
            tally["symbol", changed] += marks[0] != marks[1]
            tally["not found", changed] += not marks[0]
            tally["file", changed] += versions[0] != versions[1]
    return tally


def _rate(part: int, whole: int) -> str:
    return f"{part / max(whole, 1):.1%} of {whole:,}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "folders", type=Path, nargs="+", metavar="OLD NEW", help="one or more pairs"
    )
    folders = parser.parse_args().folders
    rows = []
    for old, new in zip(folders[::2], folders[1::2]):
        tally = compare(old, new)
        rates = [
            _rate(tally[way, changed], tally["all", changed])
            for way, changed in [("symbol", True), ("symbol", False), ("file", False)]
        ]
        rows.append(
            [
                f"{old.name} → {new.name}",
                *rates,
                tally["not found", True] + tally["not found", False],
            ]
        )
    print_table(
        ["Versions", "Changed, flagged", "False alarms", "False alarms by whole file", "Not found"],
        rows,
    )


if __name__ == "__main__":
    main()
