"""gitmem: a log of events, replayed into the facts that it stands for."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from memloop.format import names
from memloop.format.entry import Entry
from memloop.importers.haul import Haul, fraction, items, json_file, mapping, moment, read, text, texts

CONFIG = "gitmem.config.json"
_SECTIONS = {"decision": names.DECISIONS, "observation": names.NO_SECTION, "correction": names.NO_SECTION}


class _Event(NamedTuple):
    place: str
    kind: str
    entry: Entry


def load(folder: Path) -> Haul:
    haul = Haul("gitmem")
    haul.pinned = read(folder / "brief.override.md")
    events = []
    for path in sorted(folder.glob("log/*/*/*.jsonl")):
        for place, record in haul.json_lines(path):
            with haul.record(place):
                event = _Event(place, text(record["kind"]), _entry(haul, record))
                if event.kind in _SECTIONS:
                    haul.add(event.entry.but(section=_SECTIONS[event.kind]))
                elif event.kind not in ("retraction", "promotion"):
                    raise ValueError(f"its kind, {event.kind[:40]!r}, is not one of gitmem's")
                events.append(event)
    # Only now, since the log's order can put a correction before its target.
    for event in sorted(events, key=lambda event: (event.kind == "retraction", event.entry.time)):
        _apply(haul, event)
    _note_capabilities(haul, folder)
    return haul


def _entry(haul: Haul, record: dict[str, object]) -> Entry:
    meta = mapping(record.get("meta"))
    anchor = text(meta.get("source_uri"))
    is_link = "://" in anchor
    return Entry(
        id=haul.id(text(record["id"])),
        text=text(record["body"]) + f" ({anchor})" * is_link,
        time=moment(record["ts"]),
        author=text(mapping(record.get("author")).get("id")),
        scope=text(record.get("scope")).strip("/"),
        tags=texts(meta.get("tags")),
        prints={anchor: ""} if anchor and not is_link else {},
        expires=moment(record.get("ttl_hint")),
        confidence=fraction(record.get("confidence")),
        supersedes=list(map(haul.id, texts(record.get("supersedes")))),
        sources=list(map(haul.id, texts(record.get("derived_from")))),
    )


def _apply(haul: Haul, event: _Event) -> None:
    said = event.entry
    targets = [haul.entries[id] for id in said.supersedes if id in haul.entries]
    if not targets and event.kind not in _SECTIONS:
        haul.skip(event.place, f"the target of this {event.kind} is not in the log")
    for target in targets:
        if event.kind == "promotion":
            detail = f"from scope {target.scope}: {said.text}"
            target.history = [
                {"action": "moved", "time": said.time, "author": said.author, "detail": detail},
                *target.history,
            ]
            target.scope = said.scope
        elif event.kind == "retraction":
            haul.retire(target.id, "retracted", said.time, said.author, said.text)
        else:
            haul.retire(target.id, "superseded", said.time, said.author, f"by {said.id}")
            if event.kind == "correction":
                haul.entries[said.id].section = target.section


def _note_capabilities(haul: Haul, folder: Path) -> None:
    with haul.record(CONFIG):
        for capability in map(mapping, items(json_file(folder / CONFIG).get("capabilities"))):
            if capability.get("mode") != "admin":
                haul.skip(f"capability of {text(capability.get('principal'))}", "add it under grants in schema.yaml")
