"""How many secrets are caught, and how many harmless lines are changed.

A secret is caught if no eight characters of it are left. Each random value is drawn ten times.
The cases are model-written and model-labelled, without sight of the rules. The rules were
developed on `secrets-dev`, and `secrets-test` was held out. It has the usual forms in their usual
proportions, so a third of its secrets are providers' tokens.
"""

from __future__ import annotations

import argparse
import json
import random
import re
import string
import uuid
from pathlib import Path

from benchmarks.scratch import print_table
from memloop.secrets.redact import scrub

DATA = Path(__file__).parent / "data"
_ALPHABETS = {
    "hex": "0123456789abcdef",
    "alnum": string.ascii_letters + string.digits,
    "b64": string.ascii_letters + string.digits + "+/",
    "upper": string.ascii_uppercase + string.digits,
    "digits": string.digits,
}
_TEMPLATE = re.compile(r"\{(?:(hex|alnum|b64|upper|digits):(\d+)|uuid)\}")
_FILLINGS = 10


def filled(template: str, chance: random.Random) -> str:
    """The sets hold `{hex:32}` in place of each random value, so that no scanner flags them."""

    def value(found: re.Match[str]) -> str:
        if not found[1]:
            return str(uuid.UUID(int=chance.getrandbits(128)))
        return "".join(chance.choices(_ALPHABETS[found[1]], k=int(found[2])))

    return _TEMPLATE.sub(value, template)


def is_wrong(case: dict[str, str], chance: random.Random) -> bool:
    if not case["secret"]:
        text = filled(case["text"], chance)
        return scrub(text) != text
    before, secret, after = (
        filled(part, chance) for part in case["text"].partition(case["secret"])
    )
    left = scrub(before + secret + after)
    # Any eight characters in a row count as a leak, unless they are elsewhere in the line too.
    pieces = {secret[at : at + 8] for at in range(max(len(secret) - 7, 1))}
    return any(piece in left and piece not in f"{before} {after}" for piece in pieces)


def score(path: Path, *, show_errors: bool) -> list[str]:
    chance = random.Random(1)
    cases = [json.loads(line) for line in path.read_text("utf-8").splitlines()]
    missed: list[float] = []
    changed: list[float] = []
    for case in cases:
        share = sum(is_wrong(case, chance) for _ in range(_FILLINGS)) / _FILLINGS
        (missed if case["secret"] else changed).append(share)
        if share and show_errors:
            print("missed" if case["secret"] else "changed", f"{share:.0%}:", repr(case["text"]))
    caught = f"{1 - sum(missed) / len(missed):.1%} of {len(missed)}"
    return [path.stem, caught, f"{sum(changed) / len(changed):.1%} of {len(changed)}"]


def changed_in_docs(folder: Path, *, show_errors: bool) -> str:
    paths = [
        path for path in folder.rglob("*") if path.suffix in (".md", ".rst") and path.is_file()
    ]
    lines = {line for path in paths for line in path.read_text("utf-8", "replace").splitlines()}
    changed = sorted(line for line in lines if scrub(line) != line)
    if show_errors:
        print(
            *(f"{line.strip()[:110]}  =>  {scrub(line).strip()[:60]}" for line in changed), sep="\n"
        )
    return f"{len(changed):,} of {len(lines):,} distinct lines change, in {len(paths):,} files."


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", type=Path, nargs="*", default=sorted(DATA.glob("secrets-*.jsonl")))
    parser.add_argument("--docs", type=Path, help="a folder of documentation to run over too")
    parser.add_argument("--errors", action="store_true", help="list the lines judged wrongly")
    given = parser.parse_args()
    rows = [score(path, show_errors=given.errors) for path in given.sets]
    print_table(["Set", "Secrets caught", "Look-alikes changed"], rows)
    if given.docs:
        print("", changed_in_docs(given.docs, show_errors=given.errors), sep="\n")


if __name__ == "__main__":
    main()
