"""gitmem: a log of events, replayed into the facts that it stands for.

Decisions go to Decisions and other facts to Notes, with their corrections. The override is pinned.
"""

from pathlib import Path
from typing import NamedTuple

from memloop.base import replace
from memloop.importers import nearby, result
from memloop.importers.result import ImportResult
from memloop.model import Action, Anchor, Entry, Event, Role, Schema
from memloop.model.fields import as_fraction, as_list, as_mapping, as_moment, as_text, as_texts

CONFIG = nearby.GITMEM_CONFIG
_FACTS = {"decision": Role.DECISIONS, "observation": Role.OTHER, "correction": Role.OTHER}


class _Logged(NamedTuple):
    place: str
    kind: str
    said: Entry


def load(folder: Path, schema: Schema) -> ImportResult:
    found = ImportResult("gitmem")
    found.pinned = result.read_source(folder / "brief.override.md")
    log = []
    for path in sorted(folder.glob("log/*/*/*.jsonl")):
        for place, record in found.json_lines(path):
            with found.skipping_if_bad(place):
                kind, said = as_text(record["kind"]), _entry(found, record)
                if kind in _FACTS:
                    found.add(replace(said, section=schema.name_for(_FACTS[kind])))
                elif kind not in ("retraction", "promotion"):
                    raise ValueError(f"its kind, {kind[:40]!r}, is not one of gitmem's")
                log.append(_Logged(place, kind, said))
    # Only now, since the log's order can put a correction before its target.
    for logged in sorted(log, key=lambda logged: (logged.kind == "retraction", logged.said.time)):
        _replay(found, logged)
    _report_capabilities(found, folder)
    return found


def _entry(found: ImportResult, record: dict[str, object]) -> Entry:
    meta = as_mapping(record.get("meta"))
    body = as_text(record["body"])
    source = as_text(meta.get("source_uri"))
    is_link = "://" in source
    return Entry(
        id=found.id_for(as_text(record["id"])),
        text=f"{body} ({source})" if is_link else body,
        time=as_moment(record["ts"]),
        author=as_text(as_mapping(record.get("author")).get("id")),
        scope=as_text(record.get("scope")).strip("/"),
        tags=as_texts(meta.get("tags")),
        anchors=(Anchor.parse(source),) if source and not is_link else (),
        expires=as_moment(record.get("ttl_hint")),
        confidence=as_fraction(record.get("confidence")),
        supersedes=tuple(map(found.id_for, as_texts(record.get("supersedes")))),
        sources=tuple(map(found.id_for, as_texts(record.get("derived_from")))),
    )


def _replay(found: ImportResult, logged: _Logged) -> None:
    said = logged.said
    targets = [found.entries[id] for id in said.supersedes if id in found.entries]
    if not targets and logged.kind not in _FACTS:
        found.skip(logged.place, f"the target of this {logged.kind} is not in the log")
    for target in targets:
        if logged.kind == "promotion":
            detail = f"from scope {target.scope}: {said.text}"
            moved = Event(Action.MOVED, said.time, said.author, detail)
            found.put(replace(target, scope=said.scope, history=(moved, *target.history)))
        elif logged.kind == "retraction":
            found.retire(target.id, Event(Action.RETRACTED, said.time, said.author, said.text))
        else:
            found.retire(
                target.id, Event(Action.SUPERSEDED, said.time, said.author, f"by {said.id}")
            )
            if logged.kind == "correction":
                found.put(replace(found.entries[said.id], section=target.section))


def _report_capabilities(found: ImportResult, folder: Path) -> None:
    with found.skipping_if_bad(CONFIG):
        for capability in map(
            as_mapping, as_list(result.json_file(folder / CONFIG).get("capabilities"))
        ):
            if capability.get("mode") != "admin":
                principal = as_text(capability.get("principal"))
                found.skip(f"capability of {principal}", "add it under grants in schema.yaml")
