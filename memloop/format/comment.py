"""The HTML comment that ends an entry: `<!-- id:k3f9x2ab at:2026-10-14T09:00:00Z by:"A B" -->`."""

import json
import re
from typing import Any

from memloop.model import Anchor, Entry, Event, FileRole, ids
from memloop.model.fields import as_fraction, as_moment
from memloop.text import plain

OPENING = "<!-- id:"
PATTERN = re.compile(rf"[ \t]?{OPENING}({ids.PATTERN})((?: [^<>\n]*)?) -->")
_PAIR = re.compile(r' ([a-z][a-z-]{0,30}):(?:("(?:[^"\\]|\\.)*")|([^\s"]+))')
_BARE = re.compile(r"[\w./:@#+=,-]+")
_LOOKALIKE = re.compile(r"<(\\*)!-- id:")
_NO_SECRET = re.compile(r"<!-- *no-secret *-->|<!-- id:[^<>\n]* no-secret:true ")
# The field of `Entry` that each key holds, in the order in which they are written.
FIELDS = {
    "at": "time",
    "by": "author",
    "in": "section",
    "under": "group",
    "context": "context_parts",
    "lead": "is_lead",
    "scope": "scope",
    "expires": "expires",
    "branch": "branch",
    "on": "saved_on",
    "package": "package",
    "commit": "commit",
    "patch": "patch",
    "rival": "rival_of",
    "was": "earlier_wordings",
    "tag": "tags",
    "supersedes": "supersedes",
    "from": "sources",
    "stands": "compatible_with",
    "anchor": "anchors",
    "confidence": "confidence",
    "pinned": "is_pinned",
    "no-secret": "has_no_secret",
    "event": "history",
}


def write(entry: Entry) -> str:
    # The section is named wherever the heading above the entry may not say it.
    names_section = entry.is_cold or entry.file.role is FileRole.NOTES
    pairs = []
    for key, name in FIELDS.items():
        value = getattr(entry, name)
        if value != getattr(Entry, name) and (names_section or name != "section"):
            pairs += [
                (key, _word(each)) for each in (value if isinstance(value, tuple) else [value])
            ]
    written = "".join(f" {key}:{_quote(word)}" for key, word in [*pairs, *entry.unknown] if word)
    return f"{OPENING}{entry.id}{written} -->"


def read(comment: re.Match[str]) -> Entry:
    """Read a comment as an entry. A value that makes no sense is kept as an unknown field."""
    values: dict[str, Any] = {}
    unknown = []
    for key, quoted, bare in _PAIR.findall(comment[2]):
        word = bare or _unquote(quoted)
        try:
            name = FIELDS[key]
            value = _value(name, word)
        except (KeyError, ValueError):
            unknown.append((key, word))
            continue
        is_repeated = getattr(Entry, name) == ()
        values[name] = (*values.get(name, ()), value) if is_repeated else value
    if "anchors" in values:
        values["anchors"] = tuple({anchor.target: anchor for anchor in values["anchors"]}.values())
    return Entry(id=comment[1], unknown=tuple(unknown), **values)


def _word(value: object) -> str:
    if isinstance(value, Anchor):
        return f"{value.target}@{value.fingerprint}"
    if isinstance(value, Event):
        return value.to_word()
    if isinstance(value, float):
        return f"{value:g}"
    return "true" if value is True else str(value)


def _value(name: str, word: str) -> object:
    if name in ("time", "expires"):
        return as_moment(word)
    if name == "history":
        return Event.parse(word)
    if name == "anchors":
        found = re.fullmatch(r"(?s)(.*)@(\w*)", word)
        return Anchor.parse(found[1], found[2]) if found else Anchor.parse(word)
    if name == "confidence":
        return as_fraction(word)
    if name == "context_parts":
        return max(int(word), 0)
    return {"true": True}[word] if getattr(Entry, name) is False else word


def says_no_secret(text: str) -> bool:
    """Tell whether an entry has the field, or the comment that a person types in its place."""
    return "no-secret" in text and _NO_SECRET.search(text) is not None


def escape(text: str) -> str:
    """Keep text that looks like such a comment from being read as one."""
    return _LOOKALIKE.sub(r"<\\\1!-- id:", text)


def unescape(text: str) -> str:
    if "!-- id:" not in text:
        return text
    return _LOOKALIKE.sub(lambda found: f"<{found[1][1:]}!-- id:", text)


def _quote(word: str) -> str:
    if _BARE.fullmatch(word) and "--" not in word:
        return word
    quoted = json.dumps(word, ensure_ascii=False)
    return quoted.replace("<", r"\u003c").replace(">", r"\u003e").replace("--", r"-\u002d")


def _unquote(quoted: str) -> str:
    try:
        return plain.encodable(json.loads(quoted))
    except ValueError:  # a backslash typed by hand
        return quoted[1:-1]
