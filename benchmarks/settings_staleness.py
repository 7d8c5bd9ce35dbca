"""Compare two versions of a project: is an entry about one key flagged only when that key changes?

Each key in the JSON, TOML and INI files at the top of the old version gets an entry that names it.
The truth comes from parsing those files, which memloop does not do, and needs Python 3.11.
A false alarm comes from a key that the file has in several places, or one spelt like others.
"""

from __future__ import annotations

import argparse
import configparser
import json
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import tomllib

from benchmarks.scratch import print_table
from memloop.anchors import finder, fingerprints

_SUFFIXES = (".json", ".toml", ".cfg", ".ini")


def parsed(path: Path) -> Any:
    text = path.read_text("utf-8")
    if path.suffix in (".json", ".toml"):
        return json.loads(text) if path.suffix == ".json" else tomllib.loads(text)
    parser = configparser.RawConfigParser()
    parser.read_string(text)
    return {name: dict(parser[name]) for name in parser.sections()}


def leaves(tree: Any, above: tuple[str, ...] = ()) -> Iterator[tuple[tuple[str, ...], Any]]:
    if not isinstance(tree, dict):
        yield above, tree
        return
    for key, value in tree.items():
        yield from leaves(value, (*above, key))


def compare(old: Path, new: Path) -> Counter[tuple[str, bool]]:
    tally: Counter[tuple[str, bool]] = Counter()
    for before in sorted(path for path in old.iterdir() if path.suffix in _SUFFIXES):
        after = new / before.name
        try:
            was, now = dict(leaves(parsed(before))), dict(leaves(parsed(after)))
        except (FileNotFoundError, ValueError):  # it is gone, or is JSON with comments
            continue
        old_data, new_data = before.read_bytes(), after.read_bytes()
        for keys, value in was.items():
            changed = value != now.get(keys)
            text = f"{keys[-1]} in {before.name} has to stay as it is"
            anchors = finder.anchors_in(before.name, old_data, text)
            prints = [fingerprints.of_code(a.path, new_data, a.symbol) for a in anchors]
            tally["all", changed] += 1
            tally["key", changed] += prints != [anchor.fingerprint for anchor in anchors]
            tally["file", changed] += old_data != new_data
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+", metavar="OLD NEW")
    folders = parser.parse_args().folders
    rows = []
    for old, new in zip(folders[::2], folders[1::2]):
        tally = compare(old, new)
        cases = [("key", True), ("key", False), ("file", False)]
        cells = [f"{tally[way, changed]} of {tally['all', changed]}" for way, changed in cases]
        rows.append([f"{old.name} → {new.name}", *cells])
    print_table(["Versions", "Changed, flagged", "False alarms", "By whole file"], rows)


if __name__ == "__main__":
    main()
