"""The brief's list of the latest change records."""

from __future__ import annotations

from memloop.brief.share import Measure
from memloop.index.filter import Filter
from memloop.model.change import Change
from memloop.model.entry import CURRENT, Kind
from memloop.model.sections import FIXED_NAMES, Role
from memloop.store.store import Store
from memloop.text import plain

MOST_CHARS = 2000  # under 700 tokens even when it is mostly paths
_MOST_RECORDS = 8
_MOST_FILES = 12
_RECORDS = Filter(
    statuses=CURRENT,
    kinds=(Kind.CHANGE,),
    sections=(FIXED_NAMES[Role.CHANGES],),
    is_doubtful=False,
)


def recent_changes(store: Store, room: int, size: Measure) -> str:
    lines = []
    paths = []
    for entry in store.index.select(_RECORDS, _MOST_RECORDS):
        change = Change.parse(entry.text)
        lines.append(plain.inline(f"- [{entry.id}] {entry.date} {change.headline}", 200) + "\n")
        paths += change.files
    footer = ""
    if paths:
        active = ", ".join(list(dict.fromkeys(paths))[:_MOST_FILES])
        footer = plain.shorten(plain.for_model(f"Active files: {active}"), room // 3) + "\n"
    while lines:
        text = f"\n## Recent Changes\n{''.join(lines)}{footer}"
        if size(text) <= room:
            return text
        lines.pop()
    return ""
