"""The HTML comment at the end of an entry: `<!-- id:k3f9x2ab at:2026-10-14T09:00:00Z by:"Jo Lee" -->`."""

from __future__ import annotations

import json
import re
from typing import Any

from memloop.format import names
from memloop.format.entry import Entry
from memloop.text import dates
from memloop.text.redact import redact

PATTERN = re.compile(r"[ \t]?<!-- id:([A-Za-z0-9][\w.-]{0,63})((?: [^<>\n]*)?) -->")
_FIELD = re.compile(r' ([a-z][a-z-]{0,30}):(?:("(?:[^"\\]|\\.)*")|([^\s"]+))')
_BARE = re.compile(r"[\w./:@#+=,-]+")
_LOOKALIKE = re.compile(r"<(\\*)!-- id:")

_SINGLE = {
    "at": "time", "by": "author", "in": "section", "under": "group", "scope": "scope",
    "expires": "expires", "branch": "branch", "commit": "commit", "patch": "patch", "rival": "rival",
}  # fmt: skip
_REPEATED = {"tag": "tags", "supersedes": "supersedes", "from": "sources", "stands": "stands"}
EVENT_PARTS = ("action", "time", "author", "detail")


def write(entry: Entry) -> str:
    """The section is named wherever a merge could leave the entry under another's heading."""
    placed = entry.cold or entry.file == names.MEMORY
    pairs = [(key, getattr(entry, name)) for key, name in _SINGLE.items() if placed or name != "section"]
    pairs += [(key, value) for key, name in _REPEATED.items() for value in getattr(entry, name)]
    pairs += [("anchor", f"{anchor}@{mark}") for anchor, mark in entry.prints.items()]
    pairs += [("confidence", "" if entry.confidence is None else f"{entry.confidence:g}")]
    pairs += [("event", _event_text(event)) for event in entry.history]
    pairs += [(key, value) for key, value in entry.unknown]
    return f"<!-- id:{entry.id}{''.join(f' {key}:{_quote(value)}' for key, value in pairs if value)} -->"


def read(comment: re.Match[str]) -> dict[str, Any]:
    """The comment's fields under `Entry`'s names. A value that makes no sense counts as unknown."""
    fields: dict[str, Any] = {"id": comment[1]}
    for key, quoted, bare in _FIELD.findall(comment[2]):
        value = bare or _unquote(quoted)
        if key in ("at", "expires") and (moment := dates.normal(value)):
            fields[_SINGLE[key]] = moment
        elif key in _SINGLE and key not in ("at", "expires"):
            fields[_SINGLE[key]] = value
        elif key in _REPEATED:
            fields.setdefault(_REPEATED[key], []).append(value)
        elif key == "anchor":
            anchor, _, mark = value.rpartition("@") if re.search(r"@\w*$", value) else (value, "", "")
            fields.setdefault("prints", {})[anchor] = mark
        elif key == "event":
            fields.setdefault("history", []).append(dict(zip(EVENT_PARTS, [*value.split("|", 3), "", "", ""])))
        elif key == "confidence" and re.fullmatch(r"0?\.[0-9]+|0|1(?:\.0*)?", value):
            fields["confidence"] = float(value)
        else:
            fields.setdefault("unknown", []).append([key, value])
    return fields


def redact_source(source: str) -> tuple[str, list[str]]:
    """Redact a file's text. No secret is taken to run across a comment, so entries stay apart."""
    edges = [0, *(edge for found in PATTERN.finditer(source) for edge in (found.start(), found.end(2))), len(source)]
    pieces = [redact(source[start:end]) for start, end in zip(edges, edges[1:])]
    return "".join(text for text, _ in pieces), [kind for _, kinds in pieces for kind in kinds]


def escape(text: str) -> str:
    """Keep text that looks like such a comment from being read as one."""
    return _LOOKALIKE.sub(r"<\\\1!-- id:", text)


def unescape(text: str) -> str:
    return _LOOKALIKE.sub(lambda found: f"<{found[1][1:]}!-- id:", text) if "!-- id:" in text else text


def _event_text(event: dict[str, str]) -> str:
    return "|".join([*(event[part].replace("|", "/") for part in EVENT_PARTS[:3]), event["detail"]]).rstrip("|")


def _quote(value: str) -> str:
    if _BARE.fullmatch(value) and "--" not in value:
        return value
    quoted = json.dumps(value, ensure_ascii=False)
    return quoted.replace("<", r"\u003c").replace(">", r"\u003e").replace("--", r"-\u002d")


def _unquote(quoted: str) -> str:
    try:
        return str(json.loads(quoted)).encode("utf-8", "replace").decode()
    except ValueError:  # a backslash typed by hand
        return quoted[1:-1]
